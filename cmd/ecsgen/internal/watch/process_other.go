//go:build !unix && !windows

package watch

import (
	"os"
	"os/exec"
)

// This file lets the module build for every platform. On these, fsnotify refuses to watch.

const programSuffix = ""

var stopSignals = []os.Signal{os.Interrupt}

func bequeath(*exec.Cmd, *os.File, *os.File) (uintptr, uintptr) { return 0, 0 }

func interruptOnCancel(*exec.Cmd) {}
