//go:build linux || darwin

package mcpclient

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// lending is held while the terminal changes hands, as servers may start side by side.
var lending sync.Mutex

// lendTerminal lets a launcher such as ssh or sudo prompt, until takeBack is called.
// A child is in a process group of its own, so the system stops it when it uses the
// terminal. Only then is the terminal given to it: otherwise Ctrl-C stays ours.
func (g processGroup) lendTerminal() (takeBack func()) {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return func() {}
	}
	fd := int(tty.Fd())
	foreground := func() int {
		group, _ := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		return group
	}
	done := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		ticker := time.NewTicker(50 * time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			if !isStopped(g.id) {
				continue
			}
			lending.Lock()
			if holder := foreground(); holder == g.id || holder == syscall.Getpgrp() && unix.IoctlSetPointerInt(fd, unix.TIOCSPGRP, g.id) == nil {
				_ = syscall.Kill(-g.id, syscall.SIGCONT)
			}
			lending.Unlock()
		}
	})
	return func() {
		close(done)
		watcher.Wait()
		defer tty.Close()
		lending.Lock()
		defer lending.Unlock()
		if foreground() == g.id {
			// Taking it from the background would stop this process, unless it changed how
			// the whole program handles SIGTTOU. A new child does it with signals blocked.
			helper := exec.Command("/bin/sh", "-c", ":")
			helper.SysProcAttr = &syscall.SysProcAttr{Foreground: true, Pgid: syscall.Getpgrp(), Ctty: fd}
			_ = helper.Run()
		}
	}
}
