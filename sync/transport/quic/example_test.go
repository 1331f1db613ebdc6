package quic_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/lan"
	"github.com/ecsgen/ecsgen/sync/transport/quic"
)

// A host makes its own certificate, and a client pins it.
func Example() {
	secure, fingerprint, err := lan.NewCertificate()
	if err != nil {
		log.Fatal(err)
	}
	host, err := quic.Listen(":0", quic.Config{TLS: secure})
	if err != nil {
		log.Fatal(err)
	}
	client, err := quic.Dial(host.Addr().String(), quic.Config{Fingerprint: fingerprint})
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
	if err := host.Shutdown(context.Background()); err != nil {
		log.Fatal(err)
	}
	// Output: come back tomorrow
}
