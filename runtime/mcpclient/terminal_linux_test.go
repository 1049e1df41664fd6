package mcpclient_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

func init() {
	// It starts a server behind a launcher that prompts, and then reads the terminal itself.
	children["at a terminal"] = func() {
		const launcher = `stty -echo </dev/tty; echo "password?" >/dev/tty; read -r GREETING </dev/tty; export GREETING; CHILD=chatty exec "$0"`
		c, err := mcpclient.Start(context.Background(), mcpclient.Command{Path: "sh", Args: []string{"-c", launcher, os.Args[0]}}, nil)
		said := fmt.Sprint(err)
		if err == nil {
			defer c.Close()
			if r, err := c.CallTool(context.Background(), "greet", nil, nil); err == nil {
				said = r.Text()
			}
		}
		fmt.Println("next?")
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		fmt.Printf("got %q and %q; end\n", said, line)
	}
}

// openTerminal returns the two ends of a pseudo-terminal.
func openTerminal(t *testing.T) (user, program *os.File) {
	user, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	check(t, err)
	t.Cleanup(func() { _ = user.Close() })
	check(t, unix.IoctlSetPointerInt(int(user.Fd()), unix.TIOCSPTLCK, 0))
	n, err := unix.IoctlGetUint32(int(user.Fd()), unix.TIOCGPTN)
	check(t, err)
	program, err = os.OpenFile(fmt.Sprint("/dev/pts/", n), os.O_RDWR|syscall.O_NOCTTY, 0)
	check(t, err)
	return user, program
}

func TestALauncherMayPromptOnTheTerminal(t *testing.T) {
	for typed, want := range map[string]string{"sesame\n": "sesame@", "\x03": "signal: interrupt"} {
		user, program := openTerminal(t)
		cmd := exec.CommandContext(t.Context(), os.Args[0])
		cmd.Env = append(os.Environ(), "CHILD=at a terminal")
		cmd.Stdin, cmd.Stdout, cmd.Stderr = program, program, program
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
		check(t, cmd.Start())
		check(t, program.Close())

		var screen strings.Builder
		answers := map[string]string{"password?": typed, "next?": "mine\n"}
		for lines := bufio.NewScanner(user); lines.Scan(); {
			screen.WriteString(lines.Text() + "\n")
			_, _ = io.WriteString(user, answers[lines.Text()])
		}
		check(t, cmd.Wait())
		if got := screen.String(); !strings.Contains(got, want) || !strings.Contains(got, `"mine\n"; end`) || strings.Count(got, "password?") != 1 {
			t.Errorf("after %q, the terminal shows:\n%s", typed, got)
		}
	}
}
