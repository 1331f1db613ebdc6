package simnet_test

import (
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

func Example() {
	network := simnet.New(1, simnet.Link{Latency: 75 * time.Millisecond})
	client, start := network.Dial(), network.Now()
	for range 20_000 {
		network.Advance(time.Millisecond)
		switch event, _ := client.Poll(); event.Kind {
		case transport.Connected:
			fmt.Println("connected at", network.Now().Sub(start))
			client.Partition()
		case transport.Disconnected:
			fmt.Println(event.Reason, "at", network.Now().Sub(start))
		}
	}
	// Output:
	// connected at 150ms
	// the connection timed out at 10.15s
}
