// Package queue holds messages of both deliveries between a writer and a reader.
package queue

import "encoding/binary"

// Framing is what each message costs beyond its payload, in bytes.
const Framing = 4

// Queue holds messages, each behind a header of its length and delivery. It has
// two buffers, so that the reader's last payload stays intact while the writer appends.
type Queue[Delivery ~uint8] struct {
	filling  []byte
	draining []byte
	read     int    // bytes of draining that were handed out
	held     [2]int // unread bytes, by delivery
}

// Empty reports whether there is nothing to pop.
func (q *Queue[Delivery]) Empty() bool { return q.held == [2]int{} }

// Push reports whether the message fit within limit bytes of its delivery.
func (q *Queue[Delivery]) Push(delivery Delivery, payload []byte, limit int) bool {
	held := q.held[delivery] + Framing + len(payload)
	if held > limit {
		return false
	}
	q.held[delivery] = held
	q.filling = binary.LittleEndian.AppendUint32(q.filling, uint32(len(payload))<<1|uint32(delivery))
	q.filling = append(q.filling, payload...)
	return true
}

// Pop takes the oldest message of a queue that isn't empty. The payload lasts
// until the next Pop.
func (q *Queue[Delivery]) Pop() (Delivery, []byte) {
	if q.read == len(q.draining) {
		q.filling, q.draining, q.read = q.draining[:0], q.filling, 0
	}
	header := binary.LittleEndian.Uint32(q.draining[q.read:])
	delivery, size := Delivery(header&1), int(header>>1)
	q.read += Framing + size
	q.held[delivery] -= Framing + size
	return delivery, q.draining[q.read-size : q.read : q.read]
}
