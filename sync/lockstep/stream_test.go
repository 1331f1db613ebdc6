package lockstep

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/internal/timeline"
	"github.com/ecsgen/ecsgen/sync/transport"
)

func TestAStreamDeliversEachItemOnceAndInOrderWhateverIsLost(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		const first = 1<<32 - 100
		var log timeline.Log
		log.Reset(first)
		out, in := newOutbox(first), newInbox(first, 1+r.IntN(20), 2000, peer.MaxTick)
		loss, largest := r.Float64()*0.8, []int{3, 100, 2000}[seed%3]
		var sent, got, flying [][]byte
		receive := func(run []byte) {
			reader := blit.NewReader(run)
			if err := in.read(&reader, func(_ uint64, item []byte) error { got = append(got, slices.Clone(item)); return nil }); err != nil {
				t.Fatal(err)
			}
		}
		for step := range 700 {
			for n := r.IntN(3); n > 0 && step < 500; n-- {
				sent = append(sent, bytes.Repeat([]byte{byte(r.IntN(2))}, r.IntN(largest)))
				log.Append(sent[len(sent)-1])
			}
			if run := out.appendRecent(nil, &log, inputRepeats); len(run) > inputRepeats.room+20 {
				t.Fatalf("a run of %d bytes", len(run))
			} else if r.Float64() > loss {
				flying = append(flying, run)
			}
			for len(flying) > r.IntN(8) {
				i := r.IntN(len(flying))
				if receive(flying[i]); r.IntN(10) > 0 {
					flying = slices.Delete(flying, i, i+1)
				}
			}
			if ack := blit.NewReader(in.appendAck(nil)); r.Float64() > loss {
				out.readAck(&ack, &log)
				log.Forget(out.acked)
			}
			out.resend(new([]byte), 0, &log, func(_ transport.Delivery, message []byte) bool {
				room := r.IntN(4) > 0
				if room {
					receive(message[1:])
				}
				return room
			})
		}
		if !slices.EqualFunc(sent, got, bytes.Equal) {
			t.Fatalf("seed %d: %d of %d items", seed, len(got), len(sent))
		}
	}
}
