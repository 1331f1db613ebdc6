package history

import (
	"runtime"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A counter is a world whose cells all hold its tick, up to a length. The property test of
// generated/internal/sample has a history of every other kind of state.
type counter struct {
	*store.World
	cells []byte
}

func newCounter(t *testing.T, size int) *counter {
	schema, err := desc.Link(&desc.Module{Name: "m", Buffers: []*desc.Buffer{{Name: "m.Cells", TypeName: "uint8", Length: size}}})
	if err != nil {
		t.Fatal(err)
	}
	return bind(store.New(store.NewLayout(schema, nil), store.Config{TickRate: 60}))
}

func bind(w *store.World) *counter {
	c := &counter{World: w}
	store.Keep(w, "m.Cells", &c.cells)
	return c
}

func (c *counter) step(length int) {
	c.BeginStep()
	c.BufferOf("m.Cells").Written = true
	for i := range c.cells[:length] {
		c.cells[i] = byte(c.Tick() + 1)
	}
	c.EndStep()
}

func TestStatesAreHeldUntilForgottenOrRolledBack(t *testing.T) {
	c := newCounter(t, 1000)
	h := New(c.World)
	for range 9 {
		if c.step(100); c.Tick() != 5 {
			h.Save()
		}
	}
	h.Forget(2)
	if h.Restore(5) || h.Restore(1) || c.Tick() != 9 || !h.Restore(7) || c.cells[99] != 7 {
		t.Fatalf("the world is at tick %d with %d", c.Tick(), c.cells[99])
	}
	for _, tick := range []uint64{6, 3, 0, 2, 7, 8, 5, 4} {
		w, held := h.At(tick), tick >= 2 && tick <= 7 && tick != 5
		if (w != nil) != held || held && (w.Tick() != tick || bind(w).cells[0] != byte(tick)) {
			t.Errorf("tick %d is missing, wrong, or still there", tick)
		}
	}
	h.Forget(100)
	if oldest, latest := h.Ticks(); oldest != 7 || latest != 7 || h.Bytes() != 0 {
		t.Errorf("it holds ticks %d to %d in %d bytes", oldest, latest, h.Bytes())
	}
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, "step first") {
			t.Errorf("saving a tick twice gave %q", message)
		}
	}()
	h.Save()
}

func TestWhatARollbackCopiedDoesNotCountAsWrittenAgain(t *testing.T) {
	c := newCounter(t, 1<<16)
	h := New(c.World)
	c.step(1)
	h.Save()
	c.step(1 << 16) // a guess that wrote everything
	h.Save()
	for range 5 {
		h.Restore(c.Tick() - 1)
		for range 2 {
			c.step(1)
			h.Save()
		}
		h.At(c.Tick() - 2)
	}
	before := c.Sync()
	h.Restore(c.Tick() - 1)
	tape := &h.tape
	start := tape.End()
	c.SaveChanges(tape, before)
	if copied := tape.End() - start; copied > 1000 {
		t.Errorf("a rollback of one cell wrote about %d bytes", copied)
	}
}

func TestMemoryIsGivenBack(t *testing.T) {
	const size = 1 << 18
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	start, c := heap(), newCounter(t, size)
	h := New(c.World)
	for range 100 {
		c.step(size)
		h.Save()
	}
	h.At(50)
	peak := heap() - start
	for range 2 * trimInterval {
		c.step(1)
		h.Save()
		h.Forget(c.Tick())
	}
	// The world, its shadow, the oldest copy, as much in spare pages, and a few for those in use.
	if after := heap() - start; peak < 100*size || after > 7*size {
		t.Errorf("%d times the world at the peak, and %d afterwards", peak/size, after/size)
	}
	runtime.KeepAlive(h)
}
