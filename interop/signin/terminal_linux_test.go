package signin

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// atTerminal runs a command that must offer once to sign in.
func (u *user) atTerminal(t *testing.T, answer string, status int, want string, args ...string) {
	t.Helper()
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	check(t, err)
	defer keyboard.Close()
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	check(t, err)
	check(t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	check(t, err)

	cmd := u.command(t, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	err = cmd.Start()
	terminal.Close()
	check(t, err)
	fmt.Fprintln(keyboard, answer)
	out := u.paste(t, keyboard, keyboard)
	_ = cmd.Wait() // the status is checked
	u.saw(t, cmd, out, status, want)
	if n := strings.Count(out, "Sign in now?"); n != 1 {
		t.Errorf("%q offered %d times:\n%s", args, n, out)
	}
}
