// Package alloctest counts the heap allocations of a program's own code, for
// tests that require none.
//
// testing.AllocsPerRun rounds a slow leak down to 0 when it averages, and when it
// does not, it also counts what the Go runtime allocates in the background, which
// makes such a test fail now and then. This package tells them apart by their stacks.
// It uses the heap profile, so only one count may run at a time.
package alloctest

import (
	"runtime"
	"strings"
)

// Count returns how many allocations the program, on any goroutine, makes while f runs.
// Several allocations of under 16 bytes may count as one.
func Count(f func()) int {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	before := profiled()
	runtime.MemProfileRate = 1
	f()
	return int(profiled() - before)
}

// Steady runs f once to warm up, and returns the Count of a second run. Give it a
// function that runs many ticks. Both runs are on one thread.
func Steady(f func()) int {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	f()
	return Count(f)
}

// profiled returns the program's allocations in the heap profile.
func profiled() (total int64) {
	runtime.GC() // publishes the latest ones
	var records []runtime.MemProfileRecord
	n, ok := runtime.MemProfile(nil, true)
	for ; !ok; n, ok = runtime.MemProfile(records, true) {
		records = make([]runtime.MemProfileRecord, n+64)
	}
	for i := range records[:n] {
		if ofProgram(records[i].Stack()) {
			total += records[i].AllocObjects
		}
	}
	return total
}

func ofProgram(stack []uintptr) (found bool) {
	frames := runtime.CallersFrames(stack)
	for more := len(stack) > 0; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		switch name := frame.Function; {
		case strings.HasSuffix(name, "/alloctest.profiled"):
			return false
		case strings.Contains(name, "/runtime/internal/borrow."), strings.Contains(name, "/runtime/internal/store.(*Lender)."):
			return false // the checks of a build with the tag ecsdebug
		case name == "runtime.buildTypeAssertCache", name == "runtime.buildInterfaceSwitchCache":
			return false // made once for each type, at a random moment
		case name != "" && !strings.HasPrefix(name, "runtime.") && !strings.HasPrefix(name, "internal/"):
			found = true
		}
	}
	return found
}
