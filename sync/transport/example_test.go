package transport_test

import (
	"fmt"
	"log"

	"github.com/ecsgen/ecsgen/sync/transport"
)

// A session does this with the transport that it is given.
func Example() {
	host, client := transport.NewPair()
	defer host.Close()
	if event, _ := client.Poll(); event.Kind == transport.Connected {
		if err := client.Send(transport.Host, transport.Reliable, []byte("hello")); err != nil {
			log.Fatal(err)
		}
	}
	client.Disconnect(transport.Host, "time for dinner")

	for event, ok := host.Poll(); ok; event, ok = host.Poll() {
		switch event.Kind {
		case transport.Connected:
			fmt.Println("connected")
		case transport.Message:
			fmt.Printf("said %s\n", event.Payload)
		case transport.Disconnected:
			fmt.Println("left:", event.Reason)
		}
	}
	// Output:
	// connected
	// said hello
	// left: time for dinner
}
