package transport

import "encoding/binary"

// queue holds one direction's messages, each behind a header of its length and
// delivery. It has two buffers, so that the reader's last payload stays intact
// while the writer appends.
type queue struct {
	filling  []byte
	draining []byte
	read     int    // bytes of draining that were handed out
	held     [2]int // unread bytes, by delivery
}

const headerSize = 4

func (q *queue) empty() bool { return q.held == [2]int{} }

// push reports whether the message fit.
func (q *queue) push(delivery Delivery, payload []byte) bool {
	held := q.held[delivery] + headerSize + len(payload)
	if held > MaxQueued {
		return false
	}
	q.held[delivery] = held
	q.filling = binary.LittleEndian.AppendUint32(q.filling, uint32(len(payload))<<1|uint32(delivery))
	q.filling = append(q.filling, payload...)
	return true
}

// pop takes the oldest message of a queue that isn't empty.
func (q *queue) pop() (Delivery, []byte) {
	if q.read == len(q.draining) {
		q.filling, q.draining, q.read = q.draining[:0], q.filling, 0
	}
	header := binary.LittleEndian.Uint32(q.draining[q.read:])
	delivery, size := Delivery(header&1), int(header>>1)
	q.read += headerSize + size
	q.held[delivery] -= headerSize + size
	return delivery, q.draining[q.read-size : q.read : q.read]
}
