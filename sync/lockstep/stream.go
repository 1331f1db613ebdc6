package lockstep

import (
	"bytes"
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/internal/timeline"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A stream carries an item for each tick, in order, over datagrams. Each new item is
// repeated in the next few. The receiver asks for those that it still misses, and
// gets them reliably, as it does items that no datagram has room for.
//
// Items travel in runs: the first tick, the count, and for each item its length plus
// one and its bytes, or 0 if it equals the one before.

func appendRun(b []byte, from, to uint64, at func(tick uint64) []byte) []byte {
	b = blit.AppendUvarint(blit.AppendUvarint(b, from), to-from)
	var last []byte
	for tick := from; tick < to; tick++ {
		item := at(tick)
		if tick > from && bytes.Equal(item, last) {
			b = append(b, 0)
		} else {
			b = append(blit.AppendUvarint(b, uint64(len(item))+1), item...)
		}
		last = item
	}
	return b
}

// readRun passes take each item, of at most limit bytes, and returns the run's ticks.
func readRun(r *blit.Reader, limit int, take func(tick uint64, item []byte) error) (from, to uint64, err error) {
	from = peer.ReadTick(r)
	to = from + peer.ReadTick(r)
	var item []byte
	for tick := from; tick < to && r.Err() == nil && err == nil; tick++ {
		if size := r.Uvarint(); size > 0 {
			item = readBytes(r, size-1, limit)
		}
		if r.Err() == nil {
			err = take(tick, item)
		}
	}
	if r.Err() != nil {
		return 0, 0, r.Err()
	}
	return from, to, err
}

// A repetition says how often a stream's items are sent unasked.
type repetition struct {
	// Each item goes in least datagrams, and in up to most while the run is small.
	least, most int
	// room is the most bytes that a run's items may take in a datagram.
	room int
}

const (
	maxRepeats = 6
	smallRun   = 96
	// resendBytes bounds a reliable run, unless it has one item. It is within any
	// Limits.MessageBytes.
	resendBytes = 3 << 10
)

var (
	frameRepeats    = repetition{least: 3, most: maxRepeats, room: 840}
	inputRepeats    = repetition{least: 4, most: maxRepeats, room: 1000}
	checksumRepeats = repetition{least: 2, most: 2, room: 180}
)

// An outbox is how far one receiver has been sent a log.
type outbox struct {
	// The receiver has all before acked, and is owed the rest before wanted. All before
	// resent is on its way reliably.
	acked, wanted, resent uint64
	// ends is where the log ended at the last datagrams, the latest first.
	ends [maxRepeats]uint64
}

func newOutbox(tick uint64) outbox { return outbox{acked: tick} }

// runSize bounds what the items of [from, to) take in a run that fits a datagram.
func runSize(log *timeline.Log, from, to uint64) int { return log.Bytes(from, to) + 2*int(to-from) }

func (o *outbox) hasNews(log *timeline.Log) bool { return log.End() > o.ends[0] }

func (o *outbox) readAck(r *blit.Reader, log *timeline.Log) {
	have := peer.ReadTick(r)
	wanted := have + peer.ReadTick(r)
	o.acked, o.wanted = max(o.acked, min(have, log.End())), max(o.wanted, min(wanted, log.End()))
}

// appendRecent appends the run for the next datagram.
func (o *outbox) appendRecent(b []byte, log *timeline.Log, p repetition) []byte {
	end := log.End()
	from := end
	for i, earlier := range o.ends[:p.most] {
		earlier = max(earlier, o.acked, o.wanted, log.First())
		if size := runSize(log, earlier, end); size > p.room || i >= p.least && size > smallRun {
			if i == 0 {
				o.wanted = end
			}
			break
		}
		from = earlier
	}
	copy(o.ends[1:], o.ends[:])
	o.ends[0] = end
	return appendRun(b, from, end, log.At)
}

// resend sends what the receiver is owed, for as long as send takes it.
func (o *outbox) resend(buffer *[]byte, kind byte, log *timeline.Log, send func(transport.Delivery, []byte) bool) {
	for from := max(o.resent, o.acked, log.First()); from < o.wanted; from = o.resent {
		to := from + 1
		for to < o.wanted && runSize(log, from, to+1) <= resendBytes {
			to++
		}
		*buffer = appendRun(append((*buffer)[:0], kind), from, to, log.At)
		if !send(transport.Reliable, *buffer) {
			return
		}
		o.resent = to
	}
}

// An inbox puts a stream's items in order.
type inbox struct {
	// All before have is delivered. Some before wanted will not come unasked. The
	// sender has all before seen.
	have, wanted, seen uint64
	early              timeline.Window
	// itemSize and lead bound an item, and how far past have a run may end.
	itemSize int
	lead     uint64
}

func newInbox(tick uint64, ticks, itemSize int, lead uint64) inbox {
	return inbox{have: tick, seen: tick, early: make(timeline.Window, ticks), itemSize: itemSize, lead: lead}
}

func (in *inbox) appendAck(b []byte) []byte {
	return blit.AppendUvarint(blit.AppendUvarint(b, in.have), minus(in.wanted, in.have))
}

// read takes a run, and delivers each item whose turn has come.
func (in *inbox) read(r *blit.Reader, deliver func(tick uint64, item []byte) error) error {
	limit := in.have + in.lead
	from, to, err := readRun(r, in.itemSize, func(tick uint64, item []byte) error {
		switch {
		case tick < in.have || tick >= limit:
		case tick == in.have:
			in.have++
			return deliver(tick, item)
		case tick < in.have+uint64(len(in.early)):
			in.early.Put(tick, item)
		default:
			in.wanted = max(in.wanted, tick+1)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if to > limit {
		return fmt.Errorf("tick %d is too far ahead: the limit is %d", to, limit)
	}
	if from > in.seen {
		in.wanted = max(in.wanted, from)
	}
	in.seen = max(in.seen, to)
	for item, ok := in.early.Get(in.have); ok && err == nil; item, ok = in.early.Get(in.have) {
		in.have++
		err = deliver(in.have-1, item)
	}
	return err
}
