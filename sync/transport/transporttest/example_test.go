package transporttest_test

import (
	"fmt"
	"testing"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/transporttest"
)

// A Network says how to reach an implementation, here a hub in memory. A test passes a function
// that makes one:
//
//	func TestHub(t *testing.T) { transporttest.Run(t, listen) }
func ExampleNetwork() {
	listen := func(*testing.T) transporttest.Network {
		hub := transport.NewHub()
		return transporttest.Network{Host: hub, Dial: hub.Dial}
	}

	// This is how Run begins each of its checks.
	network := listen(nil)
	defer network.Host.Close()
	defer network.Dial().Close()
	event, _ := network.Host.Poll()
	fmt.Println(event.Kind == transport.Connected)
	// Output: true
}
