package memory

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"
)

// advisedBytes returns how much of the process the kernel lists as asking for huge pages.
func advisedBytes(t *testing.T) (total uint64) {
	t.Helper()
	smaps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	var kilobytes uint64
	for line := range strings.Lines(string(smaps)) {
		_, _ = fmt.Sscanf(line, "Size: %d kB", &kilobytes) // other lines leave it as it is
		if strings.HasPrefix(line, "VmFlags:") && slices.Contains(strings.Fields(line), "hg") {
			total += kilobytes << 10
		}
	}
	return total
}

func waitForNoAdvice(t *testing.T) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); advisedBytes(t) > 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d bytes of freed blocks still ask for huge pages", advisedBytes(t))
		}
		runtime.GC()
	}
}

func skipWithoutAdvice(t *testing.T) {
	t.Helper()
	if !wantsAdvice() {
		t.Skip("huge pages are not given on request here")
	}
	waitForNoAdvice(t)
}

func TestAdviceLastsAsLongAsItsBlock(t *testing.T) {
	skipWithoutAdvice(t)
	inside := unsafe.Add(Allocate(8*hugePage), hugePage)
	runtime.GC()
	if got := advisedBytes(t); got < 7*hugePage || got > 8*hugePage {
		t.Errorf("%d bytes ask for huge pages", got)
	}
	runtime.KeepAlive(inside)
	waitForNoAdvice(t)
}

func TestALateCleanupLeavesTheAdviceOfANewerBlock(t *testing.T) {
	skipWithoutAdvice(t)
	block := make([]byte, 5*hugePage)
	start := (uintptr(unsafe.Pointer(&block[0])) + hugePage - 1) &^ (hugePage - 1)
	older, newer := pages{start, start + 3*hugePage}, pages{start + 2*hugePage, start + 4*hugePage}
	older.claim()
	newer.claim()
	older.release()
	if got := advisedBytes(t); got != 2*hugePage {
		t.Errorf("%d bytes ask for huge pages, and the newer block has %d", got, 2*hugePage)
	}
	newer.release()
	waitForNoAdvice(t)
	runtime.KeepAlive(block)
}

func TestGODEBUGTurnsAdviceOff(t *testing.T) {
	const setting = "disablethp=0,madvdontneed=1,disablethp=1"
	if os.Getenv("GODEBUG") != setting {
		skipWithoutAdvice(t)
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "GODEBUG="+setting)
		if out, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	block := Allocate(8 * hugePage)
	if got := advisedBytes(t); got != 0 {
		t.Errorf("%d bytes ask for huge pages", got)
	}
	runtime.KeepAlive(block)
}
