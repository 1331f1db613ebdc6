//go:build !js

package websocket_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/websocket"
)

// The host is a handler in a server of your own, beside the game's page.
func Example() {
	host, err := websocket.NewHost(websocket.Config{})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/play", host)
	server := httptest.NewServer(mux)
	defer server.Close()
	defer host.Close()

	client, err := websocket.Dial("ws://"+server.Listener.Addr().String()+"/play", websocket.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	for range time.Tick(time.Second / 60) {
		if event, _ := host.Poll(); event.Kind == transport.Connected {
			if err := host.Send(event.Peer, transport.Reliable, []byte("welcome")); err != nil {
				log.Fatal(err)
			}
		}
		switch event, _ := client.Poll(); event.Kind {
		case transport.Message:
			fmt.Printf("%s\n", event.Payload)
			return
		case transport.Disconnected:
			log.Fatal(event.Reason)
		}
	}
	// Output: welcome
}
