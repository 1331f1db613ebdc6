//go:build !js

package webtransport_test

import (
	"fmt"
	"log"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/lan"
	"github.com/ecsgen/ecsgen/sync/transport/websocket"
	"github.com/ecsgen/ecsgen/sync/transport/webtransport"
)

// A host listens for WebTransport, and for WebSocket where UDP is blocked. A client gets whichever works.
func Example() {
	secure, fingerprint, err := lan.NewCertificate()
	if err != nil {
		log.Fatal(err)
	}
	pages := []string{"localhost:*"}
	udp, err := webtransport.Listen(":0", webtransport.Config{TLS: secure, Origins: pages})
	if err != nil {
		log.Fatal(err)
	}
	tcp, err := websocket.Listen(":0", websocket.Config{Origins: pages})
	if err != nil {
		log.Fatal(err)
	}
	host := transport.Merge(udp, tcp)
	defer host.Close()

	// This is the same in a browser.
	client, err := webtransport.Dial("https://"+udp.Addr().String(), webtransport.Config{
		Fingerprint: fingerprint,
		Fallback:    "ws://" + tcp.Addr().String(),
	})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	for range time.Tick(time.Second / 60) {
		if event, _ := host.Poll(); event.Kind == transport.Connected {
			host.Disconnect(event.Peer, "come back tomorrow")
		}
		if event, _ := client.Poll(); event.Kind == transport.Disconnected {
			fmt.Println(event.Reason)
			break
		}
	}
	// Output: come back tomorrow
}
