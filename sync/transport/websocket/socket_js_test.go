package websocket

import (
	"bytes"
	"fmt"
	"os"
	"syscall/js"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/socket"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wiretest"
	"github.com/ecsgen/ecsgen/sync/transport/transporttest"
)

func server(t *testing.T, name string) string {
	url := os.Getenv("ECSGEN_TEST_" + name)
	if url == "" {
		t.Skip("needs the servers that the native TestUnderNode starts")
	}
	return url
}

func TestConformsThroughARelay(t *testing.T) {
	relay, dialed := server(t, "RELAY"), 0
	transporttest.Run(t, func(t *testing.T) transporttest.Network {
		t.Parallel()
		host := wire.NewServer(time.Minute, 512, func() {})
		return wiretest.Network(host, func() transport.Transport {
			dialed++
			url := fmt.Sprint(relay, "/", dialed)
			client := wiretest.Keep[*Client](t)(Dial(url, Config{IdleTimeout: time.Minute}))
			target, err := socket.ParseURL(url)
			if err != nil {
				t.Fatal(err)
			}
			open, err := socket.Opener(target, nil, "")
			if err != nil {
				t.Fatal(err)
			}
			conn, err := open(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			go host.Serve(conn)
			return client
		})
	})
}

// inCallback runs f as a frame of a game runs: if it blocks, nothing can wake it.
func inCallback(f func()) {
	done := make(chan struct{})
	callback := js.FuncOf(func(js.Value, []js.Value) any {
		f()
		close(done)
		return nil
	})
	defer callback.Release()
	js.Global().Call("setTimeout", callback, 0)
	<-done
}

func TestTalksToANativeHostFromCallbacks(t *testing.T) {
	url, payload := server(t, "ECHO"), bytes.Repeat([]byte{1, 2, 3, 0xff}, transport.MaxReliable/4)
	var client *Client
	var err error
	inCallback(func() { client, err = Dial(url, Config{}) })
	wiretest.Await(t, wiretest.Keep[*Client](t)(client, err), transport.Connected)
	for range 10 { // more than one window of credit
		inCallback(func() { err = client.Send(transport.Host, transport.Reliable, payload) })
		if err != nil || !bytes.Equal(wiretest.Await(t, client, transport.Message).Payload, payload) {
			t.Fatalf("Send returned %v, or the echo differs", err)
		}
	}
	if err := client.Send(transport.Host, transport.Reliable, nil); err != nil {
		t.Fatal(err)
	}
	wiretest.AwaitEnd(t, client, "as you wish", false)
	inCallback(func() { client.Close() })
}

func TestAFailedSocketIsLost(t *testing.T) {
	for path, words := range map[string]string{"/missing": "could not connect", "/vanish": "was lost"} {
		wiretest.AwaitEnd(t, wiretest.Keep[*Client](t)(Dial(server(t, "RELAY")+path, Config{})), words, true)
	}
}

func TestABrowserRefusesToPin(t *testing.T) {
	wiretest.Refusals(t, map[string]error{"can't pin": wiretest.Err(Dial("wss"+server(t, "RELAY")[2:], Config{Fingerprint: "00"}))})
}
