package browsertest

import (
	"context"
	"encoding/json"
	"strings"
	"syscall/js"
	"testing"

	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/websocket"
	"github.com/ecsgen/ecsgen/sync/transport/webtransport"
)

var clients []transport.Transport

// TestMain is the page's program. It offers handle(request, resolve), and never returns.
func TestMain(*testing.M) {
	js.Global().Call("started", js.FuncOf(func(_ js.Value, args []js.Value) any {
		var r request
		if err := json.Unmarshal([]byte(args[0].String()), &r); err != nil {
			panic(err)
		}
		answer := func() {
			out, err := handle(r)
			if err != nil {
				out.Error = err.Error()
			}
			text, _ := json.Marshal(out) // it has only plain fields
			args[1].Invoke(string(text))
		}
		if r.Call == "Play" || r.Call == "Shutdown" {
			go answer()
		} else {
			answer() // in the callback, as a game's frame runs: if it blocked, nothing could wake it
		}
		return nil
	}))
	select {}
}

func handle(r request) (out response, err error) {
	if r.Call == "Dial" {
		client, err := dial(r)
		clients = append(clients, client)
		return response{Client: len(clients) - 1}, err
	}
	switch client := clients[r.Client]; r.Call {
	case "Send":
		for i := 0; i <= r.Repeat && err == nil; i++ {
			err = client.Send(r.Peer, r.Delivery, r.Payload)
		}
	case "Poll":
		out.Event, _ = client.Poll()
	case "Disconnect":
		client.Disconnect(r.Peer, r.Reason)
	case "Close":
		err = client.Close()
	case "Shutdown":
		err = transport.Shutdown(context.Background(), client)
	case "FellBack":
		out.FellBack = client.(*webtransport.Client).FellBack()
	case "Play":
		out.Result, err = play(lockstep.Join, client)
	}
	return out, err
}

func dial(r request) (transport.Transport, error) {
	if strings.HasPrefix(r.URL, "ws") {
		return websocket.Dial(r.URL, websocket.Config{IdleTimeout: r.IdleTimeout})
	}
	return webtransport.Dial(r.URL, webtransport.Config{
		Fingerprint: r.Fingerprint, Fallback: r.Fallback, FallbackDelay: r.FallbackDelay, IdleTimeout: r.IdleTimeout,
	})
}
