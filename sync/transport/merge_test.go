package transport_test

import (
	"testing"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/transporttest"
)

func TestMergedHostsConform(t *testing.T) {
	transporttest.Run(t, func(*testing.T) transporttest.Network {
		hubs, dialed := []*transport.Hub{transport.NewHub(), transport.NewHub(), transport.NewHub()}, 0
		return transporttest.Network{
			Host: transport.Merge(hubs[0], hubs[1], hubs[2]),
			Dial: func() transport.Transport {
				dialed++
				return hubs[dialed*dialed%5%3].Dial() // unevenly, and none to the last
			},
		}
	})
}

func TestMergingAClientPanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a client passed for a host")
		}
	}()
	_, client := transport.NewPair()
	transport.Merge(client).Poll()
}
