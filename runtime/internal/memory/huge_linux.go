package memory

import (
	"os"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"unsafe"
)

// wantsAdvice reports whether the kernel gives huge pages only on request, and the user has not
// turned them off. Only then does advice matter, and only then can it be taken back: Linux has no
// neutral advice, and "no huge pages" is the default in that mode alone.
var wantsAdvice = sync.OnceValue(func() bool {
	mode, _ := os.ReadFile("/sys/kernel/mm/transparent_hugepage/enabled") // absent without huge pages
	disabled := false
	for setting := range strings.SplitSeq(os.Getenv("GODEBUG"), ",") {
		if value, ok := strings.CutPrefix(setting, "disablethp="); ok {
			disabled = value != "0"
		}
	}
	return !disabled && strings.Contains(string(mode), "[madvise]")
})

// advised counts the blocks that have asked for each huge page, by address. There can be several,
// since Go may reuse a block's memory before its cleanup has run.
var advised = struct {
	sync.Mutex
	blocks map[uintptr]int
}{blocks: map[uintptr]int{}}

// pages are the whole huge pages from one address up to another. They keep no block alive.
type pages struct{ from, to uintptr }

// adviseHuge asks for huge pages for a new block, until it is freed. With small ones, a tick
// of a million projectiles spends a tenth of its time on translating addresses.
func adviseHuge(b []byte) {
	if !wantsAdvice() {
		return
	}
	start := uintptr(unsafe.Pointer(&b[0]))
	p := pages{(start + hugePage - 1) &^ (hugePage - 1), (start + uintptr(len(b))) &^ (hugePage - 1)}
	p.claim()
	runtime.AddCleanup(&b[0], pages.release, p)
}

func (p pages) claim() {
	advised.Lock()
	defer advised.Unlock()
	for page := p.from; page < p.to; page += hugePage {
		advised.blocks[page]++
	}
	p.advise(syscall.MADV_HUGEPAGE)
}

// release takes the advice back from the pages that no newer block has claimed. They are still
// mapped, since Go never unmaps its heap.
func (p pages) release() {
	advised.Lock()
	defer advised.Unlock()
	for page := p.from; page < p.to; page += hugePage {
		advised.blocks[page]--
		if advised.blocks[page] == 0 {
			delete(advised.blocks, page)
			pages{page, page + hugePage}.advise(syscall.MADV_NOHUGEPAGE)
		}
	}
}

func (p pages) advise(advice uintptr) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, p.from, p.to-p.from, advice) // a kernel may refuse, which costs only speed
}
