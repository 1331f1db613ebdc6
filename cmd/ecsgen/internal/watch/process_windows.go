package watch

import (
	"os"
	"os/exec"
	"syscall"
)

const programSuffix = ".exe"

// A console that is closed arrives as SIGTERM.
var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM}

// bequeath has cmd inherit two pipes, and returns their handles. os.Pipe has made those inheritable.
func bequeath(cmd *exec.Cmd, a, b *os.File) (uintptr, uintptr) {
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(a.Fd()), syscall.Handle(b.Fd())}}
	return a.Fd(), b.Fd()
}

// interruptOnCancel only lets the command finish, since the console has interrupted all of its processes.
func interruptOnCancel(cmd *exec.Cmd) { cmd.Cancel = nil }
