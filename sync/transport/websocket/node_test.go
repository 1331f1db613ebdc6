//go:build !js

package websocket_test

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	ws "github.com/coder/websocket"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wiretest"
	"github.com/ecsgen/ecsgen/sync/transport/websocket"
)

// TestUnderNode runs socket_js_test.go against servers in this process.
func TestUnderNode(t *testing.T) {
	t.Parallel()
	var flags []string
	if exec.Command("node", "-e", "WebSocket").Run() != nil {
		if flags = []string{"--experimental-websocket"}; exec.Command("node", flags[0], "-e", "WebSocket").Run() != nil {
			t.Skip("the browser client's tests need Node 20.10 or later on the PATH")
		}
	}
	binary, loaders := wiretest.BuildForJS(t)
	loader := filepath.Join(loaders, "wasm_exec_node.js")

	host, url := listen(t, websocket.Config{})
	go echo(t, host)
	node := exec.CommandContext(t.Context(), "node", append(flags, loader, binary, "-test.v", "-test.parallel=32", "-test.timeout=2m")...)
	node.Env = []string{"PATH=" + os.Getenv("PATH"), "ECSGEN_TEST_ECHO=" + url, "ECSGEN_TEST_RELAY=" + serve(t, new(relay))}
	out, err := node.CombinedOutput()
	if text := strings.TrimSpace(string(out)); err != nil || strings.Contains(text, "SKIP") || !strings.HasSuffix(text, "PASS") {
		t.Errorf("%v\n%s", err, text)
	}
}

// echo returns each message, and takes an empty one as a request to disconnect.
func echo(t *testing.T, host transport.Transport) {
	for t.Context().Err() == nil {
		switch event, ok := host.Poll(); {
		case !ok:
			time.Sleep(time.Millisecond)
		case event.Kind != transport.Message:
		case len(event.Payload) == 0 || host.Send(event.Peer, event.Delivery, event.Payload) != nil:
			host.Disconnect(event.Peer, "as you wish")
		}
	}
}

// relay joins the two sockets that ask for the same path, since a browser can't
// listen. At /missing it has nothing, and at /vanish it drops the connection.
type relay struct{ meetings sync.Map }

func (r *relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.URL.Path == "/missing" {
		http.NotFound(w, request)
		return
	}
	conn, err := ws.Accept(w, request, &ws.AcceptOptions{Subprotocols: []string{wire.Protocol}})
	if err != nil {
		return
	}
	defer conn.CloseNow() //nolint:errcheck // it may have closed already
	mine := ws.NetConn(request.Context(), conn, ws.MessageBinary)
	if request.URL.Path == "/vanish" {
		_, _ = mine.Read(make([]byte, 1))
		return
	}
	stored, second := r.meetings.LoadOrStore(request.URL.Path, make(chan io.WriteCloser))
	meeting := stored.(chan io.WriteCloser)
	var other io.WriteCloser
	if second {
		other = <-meeting
		meeting <- mine
	} else {
		meeting <- mine
		other = <-meeting
	}
	_, _ = io.Copy(other, mine)
	other.Close()
}
