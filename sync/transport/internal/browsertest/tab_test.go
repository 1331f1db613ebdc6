//go:build !js

package browsertest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/ecsgen/ecsgen/runtime/chromiumtest"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wiretest"
)

func TestMain(m *testing.M) {
	m.Run()
	chromiumtest.Stop()
}

const page = `<!doctype html><link rel="icon" href="data:,"><script src="go/wasm_exec.js"></script><script>
	const handler = new Promise(resolve => window.started = resolve);
	const call = request => handler.then(handle => new Promise(resolve => handle(JSON.stringify(request), resolve)));
	const go = new Go();
	WebAssembly.instantiateStreaming(fetch("page.wasm"), go.importObject).then(({instance}) => go.run(instance));
</script>`

// patience is every end's idle timeout, for a machine that is busy.
const patience = time.Minute

// A tab runs page_js_test.go.
type tab struct {
	ctx    context.Context
	origin string
}

func openTab(t *testing.T) tab {
	chromiumtest.Require(t)
	binary, loaders := wiretest.BuildForJS(t)

	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
	mux.HandleFunc("/page.wasm", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, binary) })
	mux.Handle("/go/", http.StripPrefix("/go", http.FileServer(http.Dir(loaders))))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return tab{chromiumtest.Visit(t, server.URL, 8*time.Minute), server.URL}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func evaluate[T any](t *testing.T, b tab, script string) T {
	t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	must(t, err)
	return value
}

// replace gives a property of the page another value until the test ends.
func (b tab) replace(t *testing.T, object, property, value string) {
	evaluate[chromedp.Void](t, b, fmt.Sprintf(`
		window.original = Object.getOwnPropertyDescriptor(%[1]s, %[2]q);
		void Object.defineProperty(%[1]s, %[2]q, {value: %[3]s, configurable: true})`, object, property, value))
	t.Cleanup(func() {
		evaluate[chromedp.Void](t, b, fmt.Sprintf(`void Object.defineProperty(%s, %q, original)`, object, property))
	})
}

func (b tab) call(t *testing.T, r request) (out response, err error) {
	t.Helper()
	text, err := json.Marshal(r)
	must(t, err)
	must(t, json.Unmarshal([]byte(evaluate[string](t, b, "call("+string(text)+")")), &out))
	for _, known := range []error{transport.ErrTooLarge, transport.ErrQueueFull, transport.ErrNotConnected, transport.ErrClosed} {
		if strings.HasPrefix(out.Error, known.Error()) {
			return out, known
		}
	}
	if out.Error != "" {
		err = errors.New(out.Error)
	}
	return out, err
}

// A client is a transport in the page, which the test calls from outside.
type client struct {
	t   *testing.T
	tab tab
	id  int
}

func (b tab) dial(t *testing.T, r request) *client {
	t.Helper()
	r.Call, r.IdleTimeout = "Dial", patience
	out, err := b.call(t, r)
	must(t, err)
	c := &client{t, b, out.Client}
	t.Cleanup(func() { c.must(request{Call: "Shutdown"}) })
	return c
}

func (c *client) call(r request) (response, error) {
	r.Client = c.id
	return c.tab.call(c.t, r)
}

func (c *client) must(r request) response {
	c.t.Helper()
	out, err := c.call(r)
	must(c.t, err)
	return out
}

func (c *client) Send(to transport.Peer, delivery transport.Delivery, payload []byte) error {
	_, err := c.call(request{Call: "Send", Peer: to, Delivery: delivery, Payload: payload})
	return err
}

func (c *client) Poll() (transport.Event, bool) {
	event := c.must(request{Call: "Poll"}).Event
	return event, event.Kind != 0
}

func (c *client) Disconnect(peer transport.Peer, reason string) {
	c.must(request{Call: "Disconnect", Peer: peer, Reason: reason})
}

func (c *client) Close() error {
	_, err := c.call(request{Call: "Close"})
	return err
}

func (c *client) fellBack() bool { return c.must(request{Call: "FellBack"}).FellBack }
