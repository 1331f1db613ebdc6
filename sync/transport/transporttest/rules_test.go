package transporttest

import (
	"math/rand/v2"
	"testing"

	"github.com/ecsgen/ecsgen/sync/transport"
)

// rough takes the liberties that the interface allows: it is late with events,
// and loses and repeats unreliable messages.
type rough struct {
	transport.Transport
	random *rand.Rand
}

func (r rough) Poll() (transport.Event, bool) {
	if r.random.IntN(3) == 0 {
		return transport.Event{}, false
	}
	return r.Transport.Poll()
}

func (r rough) Send(to transport.Peer, delivery transport.Delivery, payload []byte) error {
	if delivery == transport.Unreliable && delivery.Check(payload) == nil {
		switch r.random.IntN(3) {
		case 0:
			return nil
		case 1:
			if err := r.Transport.Send(to, delivery, payload); err != nil {
				return err
			}
		}
	}
	return r.Transport.Send(to, delivery, payload)
}

func TestASlowAndLossyTransportConforms(t *testing.T) {
	Run(t, func(*testing.T) Network {
		hub, random := transport.NewHub(), rand.New(rand.NewPCG(1, 2))
		return Network{Host: rough{hub, random}, Dial: func() transport.Transport { return rough{hub.Dial(), random} }}
	})
}
