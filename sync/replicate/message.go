package replicate

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// protocol must change when a released message does.
const protocol = "replicate/2"

// A message is its kind and then these parts. Numbers are uvarints, so none wraps.
const (
	// kindState is sealed: a stateHeader, and its count of records as bits.
	kindState = peer.FirstKind + iota
	// kindInput is sealed: the newest state's number, a bit for each of the 64 up to it
	// that is missing, the ticks that got no input, the first input's number, and the
	// inputs. See appendInput.
	kindInput
	// kindStart: ticks between updates at the normal speed, taken seats, absent seats, tick, the connection's seed.
	kindStart
	// kindSeat: tick, seat, change, taken seats, absent seats.
	kindSeat
	// kindEvents: stamp, inputs run, count, and that many events as bits.
	kindEvents
	// kindEnd: the stamp of the last state, which came reliably before it.
	kindEnd
	// kindActors: entries of the actor log. See entryLife.
	kindActors
	// kindNamed: stamp, inputs run, count, and that many records as bits, for the entities that the next entries name.
	kindNamed
	// kindDemo begins a demo, and is never sent: the seat, and the protocol as text.
	kindDemo
	// kindSpeed is only in a demo: the match's speed, in thousandths.
	kindSpeed
	// kindBuffer: stamp, the index among the marked buffers, the length, the elements at the end that have never been sent,
	// and runs. A run is its first element, twice its count plus 1 if all are equal, and the bytes of that one or of all.
	kindBuffer
)

const (
	// maxBits is the room for records in a datagram.
	maxBits = 8 * (transport.MaxUnreliable - 48)
	// maxBurst bounds the datagrams of one update, and those between two acknowledgements.
	maxBurst = 32
	// maxInputs is how many inputs may wait on either end, and maxPredicted how many a client replays.
	maxInputs    = 1024
	maxPredicted = 64
	// maxUnconfirmed is how often an entity may be sent again before an acknowledgement
	// comes too late to make a baseline. A client keeps more states than that.
	maxUnconfirmed = 64
	// horizonSeconds is the age at which both ends give up on a datagram.
	horizonSeconds = 4
	// maxCounter bounds ticks and other counters from a peer, so that sums don't overflow
	// and floats hold them.
	maxCounter = 1 << 50
)

// A stateHeader starts a kindState.
type stateHeader struct {
	number uint64
	updateTime
	// The host has run confirmed of the player's inputs, and has waiting more.
	confirmed, waiting uint64
	// settled is how many of those that have run have spawned nothing that the client has yet to hear of.
	settled uint64
	// events counts the messages of events so far, if the client predicts any.
	events uint64
	// withheld says that the host sends no records, since the client does not acknowledge.
	withheld bool
	count    uint64
}

// encode overwrites b. The stamp's lead over the tick, the inputs that are not settled and the count of events
// are 0 in many matches. So each follows only if its bit below waiting is set. The bit above those is withheld.
func (s stateHeader) encode(b []byte) []byte {
	rare, waiting := [...]uint64{s.stamp - s.tick, s.confirmed - s.settled, s.events}, s.waiting<<1
	if s.withheld {
		waiting++
	}
	for _, n := range rare {
		waiting = waiting<<1 | min(n, 1)
	}
	b = peer.Numbers(b, kindState, s.number, s.stamp, s.confirmed, s.count, waiting)
	for _, n := range rare {
		if n > 0 {
			b = binary.AppendUvarint(b, n)
		}
	}
	return b
}

func readStateHeader(r *blit.Reader) (s stateHeader, ok bool) {
	s.number, s.stamp, s.confirmed, s.count = r.Uvarint(), r.Uvarint(), r.Uvarint(), r.Uvarint()
	waiting, rare := r.Uvarint(), [3]uint64{}
	for i := range rare {
		if waiting>>(len(rare)-1-i)&1 != 0 {
			rare[i] = r.Uvarint()
		}
	}
	lead, unsettled := rare[0], rare[1]
	s.withheld = waiting>>len(rare)&1 != 0
	s.waiting, s.tick, s.settled, s.events = waiting>>(len(rare)+1), s.stamp-lead, s.confirmed-unsettled, rare[2]
	consistent := s.number > 0 && s.stamp > 0 && lead <= s.stamp && unsettled <= s.confirmed
	return s, r.Err() == nil && consistent && max(s.number, s.stamp, s.confirmed, s.waiting) <= maxCounter
}

// seal lets the receiver drop a damaged datagram, whatever the transport checks.
func seal(b []byte) []byte { return binary.LittleEndian.AppendUint32(b, crc32.ChecksumIEEE(b)) }

// unseal returns what follows the kind, or nothing if the datagram is damaged.
func unseal(b []byte) []byte {
	n := len(b) - 4
	if n < 1 || crc32.ChecksumIEEE(b[:n]) != binary.LittleEndian.Uint32(b[n:]) {
		return nil
	}
	return b[1:n]
}
