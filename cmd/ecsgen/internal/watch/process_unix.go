//go:build unix

package watch

import (
	"os"
	"os/exec"
	"syscall"
)

const programSuffix = ""

var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

// bequeath has cmd inherit two files, and returns the descriptors that it will know them by.
func bequeath(cmd *exec.Cmd, a, b *os.File) (uintptr, uintptr) {
	cmd.ExtraFiles = []*os.File{a, b}
	return 3, 4
}

// interruptOnCancel reaches the command's compilers and generators too, through a process group of its own.
func interruptOnCancel(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
}
