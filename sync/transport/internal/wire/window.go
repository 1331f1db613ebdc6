package wire

import (
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
)

const (
	// queueTarget is how much longer than the shortest round trip a mark may take. It
	// is generous, so that jitter and a packet sent again are not taken for a queue.
	queueTarget = 200 * time.Millisecond

	minWindow      = 4 << 10
	initialWindow  = 32 << 10
	maxWindow      = transport.MaxQueued
	marksPerWindow = 8
	minMarkStep    = 1 << 10
)

// window limits the bytes that are on their way to the peer to what the path delivers
// in a round trip and queueTarget.
//
// The sender puts numbered marks between its messages, and the peer answers each with
// a receipt as soon as it reads it. That measures every queue on the path at once: our
// own, a library's, the kernel's, a browser's bufferedAmount, a router's and a proxy's.
type window struct {
	size      int
	inFlight  [2]int // bytes that no receipt has covered, by delivery
	unmarked  [2]int // those of them that no mark follows yet
	lastMark  int
	pending   []pendingMark // the last marks, which await a receipt
	roundTrip time.Duration // the shortest
}

type pendingMark struct {
	sent     time.Time
	covers   [2]int // bytes since the mark before it
	inFlight int    // all that was ahead of it
	restarts bool   // its time replaces the shortest round trip
}

func total(bytes [2]int) int { return bytes[0] + bytes[1] }

func (w *window) full() bool { return total(w.inFlight) >= w.size }

// admits gives each delivery half of the window, and whatever the other leaves.
func (w *window) admits(delivery transport.Delivery) bool {
	return !w.full() || w.inFlight[delivery] < w.size/2
}

// markStep returns the number of bytes between marks.
func (w *window) markStep() int { return max(w.size/marksPerWindow, minMarkStep) }

// add counts bytes as sent, and reports whether a mark should follow them.
func (w *window) add(delivery transport.Delivery, bytes int) bool {
	w.inFlight[delivery] += bytes
	w.unmarked[delivery] += bytes
	return total(w.unmarked) >= w.markStep()
}

// mark notes that a new lastMark is sent now.
func (w *window) mark() {
	// If even the smallest window is late, the delay is not of our making: the path has changed.
	restarts := w.lastMark == 0 || w.size == minWindow
	w.pending = append(w.pending, pendingMark{time.Now(), w.unmarked, total(w.inFlight), restarts})
	w.lastMark++
	w.unmarked = [2]int{}
}

// confirm takes the receipt for all marks up to number.
func (w *window) confirm(number int) error {
	count := len(w.pending) - (w.lastMark - number)
	if number > w.lastMark || count < 1 {
		return violation("a receipt for a mark that awaits none")
	}
	restarts := false
	for _, m := range w.pending[:count] {
		w.inFlight[0] -= m.covers[0]
		w.inFlight[1] -= m.covers[1]
		restarts = restarts || m.restarts
	}
	newest := w.pending[count-1]
	w.pending = slices.Delete(w.pending, 0, count)

	took := max(time.Since(newest.sent), time.Microsecond)
	if restarts || took < w.roundTrip {
		w.roundTrip = took
	}
	allowed := w.roundTrip + max(queueTarget, w.roundTrip/2)
	fitting := int(float64(newest.inFlight) * min(2, allowed.Seconds()/took.Seconds()))
	if took > allowed {
		w.size /= 2
	}
	w.size = min(max(w.size, fitting, minWindow), maxWindow)
	return nil
}
