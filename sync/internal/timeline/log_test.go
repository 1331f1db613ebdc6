package timeline

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestTheLogAgreesWithAMapAcrossThe32BitBoundary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var log Log
	log.Reset(1<<32 - 1000)
	model := map[uint64][]byte{}
	for i := range 5000 {
		frame := bytes.Repeat([]byte{byte(i)}, r.IntN(2000))
		model[log.End()] = frame
		log.Append(frame)
		if tick := log.first + r.Uint64N(log.End()-log.first); !bytes.Equal(log.At(tick), model[tick]) {
			t.Fatalf("the frame of tick %d changed", tick)
		}
		if r.IntN(100) == 0 {
			log.Forget(log.first + r.Uint64N(log.End()-log.first+1))
		}
	}
}
