//go:build !js

package websocket_test

import (
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	ws "github.com/coder/websocket"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wiretest"
	"github.com/ecsgen/ecsgen/sync/transport/transporttest"
	"github.com/ecsgen/ecsgen/sync/transport/websocket"
)

func TestMain(m *testing.M) { wiretest.Main(m) }

func listen(t *testing.T, config websocket.Config) (*websocket.Host, string) {
	host := wiretest.Keep[*websocket.Host](t)(websocket.Listen(":0", config))
	if !host.Addr().(*net.TCPAddr).IP.IsLoopback() {
		t.Fatalf("listening on %v", host.Addr())
	}
	if config.TLS != nil {
		return host, "wss://" + host.Addr().String()
	}
	return host, "ws://" + host.Addr().String()
}

func serve(t *testing.T, handler http.Handler) string {
	web := httptest.NewServer(handler)
	t.Cleanup(web.Close)
	return "ws://" + web.Listener.Addr().String()
}

func mount(t *testing.T, config websocket.Config) (*websocket.Host, string) {
	host := wiretest.Keep[*websocket.Host](t)(websocket.NewHost(config))
	return host, serve(t, host)
}

func dial(t *testing.T, url string, config websocket.Config) *websocket.Client {
	return wiretest.Keep[*websocket.Client](t)(websocket.Dial(url, config))
}

func TestAHandlerConformsOverWS(t *testing.T) {
	t.Parallel()
	transporttest.Run(t, func(t *testing.T) transporttest.Network {
		t.Parallel()
		host, url := mount(t, websocket.Config{})
		return wiretest.Network(host, func() transport.Transport { return dial(t, url, websocket.Config{}) })
	})
}

func TestAListenerConformsOverWSS(t *testing.T) {
	t.Parallel()
	transporttest.Run(t, func(t *testing.T) transporttest.Network {
		t.Parallel()
		secure, fingerprint := wiretest.Certificate(t)
		host, url := listen(t, websocket.Config{TLS: secure})
		return wiretest.Network(host, func() transport.Transport { return dial(t, url, websocket.Config{Fingerprint: fingerprint}) })
	})
}

func TestCertificatesAreVerified(t *testing.T) {
	wiretest.Trust(t, func(t *testing.T, hostTLS, clientTLS *tls.Config, fingerprint string) transport.Transport {
		_, url := listen(t, websocket.Config{TLS: hostTLS})
		return dial(t, url, websocket.Config{TLS: clientTLS, Fingerprint: fingerprint})
	})
}

// knock opens a bare WebSocket that says nothing, and returns the HTTP status.
func knock(t *testing.T, url, origin, protocol string) int {
	options := &ws.DialOptions{Subprotocols: []string{protocol}, HTTPHeader: http.Header{"Origin": {origin}}}
	conn, response, err := ws.Dial(t.Context(), url, options)
	if response == nil {
		t.Fatal(err)
	}
	if conn != nil {
		t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return response.StatusCode
}

func TestOnlyListedOriginsAndAHandlersOwnPagesMayConnect(t *testing.T) {
	config := websocket.Config{Origins: []string{"https://*.game.test", "localhost:*"}}
	_, mounted := mount(t, config)
	_, listening := listen(t, config)
	for _, url := range []string{mounted, listening} {
		for origin, admitted := range map[string]bool{
			"":                      true,
			"https://www.game.test": true,
			"http://localhost:8080": true,
			"http://www.game.test":  false,
			"https://other.test":    false,
			"null":                  false,
			"http" + url[2:]:        url == mounted,
		} {
			want := map[bool]int{true: http.StatusSwitchingProtocols, false: http.StatusForbidden}[admitted]
			if got := knock(t, url, origin, wire.Protocol); got != want {
				t.Errorf("origin %q got status %d, want %d (mounted: %v)", origin, got, want, url == mounted)
			}
		}
	}
}

func TestAnotherProtocolIsRefused(t *testing.T) {
	_, url := listen(t, websocket.Config{})
	if got := knock(t, url, "", "ecsgen.0"); got != http.StatusBadRequest {
		t.Errorf("status %d", got)
	}
}

func TestAPageInPlaceOfTheSocketIsNamed(t *testing.T) {
	pages := httptest.NewServer(http.FileServer(http.Dir(t.TempDir())))
	defer pages.Close()
	wiretest.AwaitEnd(t, dial(t, "ws"+strings.TrimPrefix(pages.URL, "http"), websocket.Config{}), "check the URL's path", false)
}

func TestAPendingConnectionTakesRoomUntilItTimesOut(t *testing.T) {
	t.Parallel()
	host, url := listen(t, websocket.Config{MaxConnections: 1, IdleTimeout: time.Second})
	knock(t, url, "", wire.Protocol)
	wiretest.AwaitEnd(t, dial(t, url, websocket.Config{}), "full", true)
	for range 300 {
		dial(t, url, websocket.Config{})
		time.Sleep(100 * time.Millisecond)
		if event, ok := host.Poll(); ok {
			if event.Kind != transport.Connected || event.Peer != 1 {
				t.Errorf("got %+v", event)
			}
			return
		}
	}
	t.Error("the room was never freed")
}

func TestAQuietConnectionOutlivesTheServersTimeouts(t *testing.T) {
	t.Parallel()
	host, url := listen(t, websocket.Config{IdleTimeout: 500 * time.Millisecond})
	client := dial(t, strings.Replace(url, "127.0.0.1", "", 1), websocket.Config{})
	peer := wiretest.Await(t, host, transport.Connected).Peer
	time.Sleep(1200 * time.Millisecond)
	host.Disconnect(peer, "still here")
	wiretest.Await(t, client, transport.Connected)
	wiretest.AwaitEnd(t, client, "still here", false)
}

func TestAServerThatIsNoHostIsNamed(t *testing.T) {
	_, url := listen(t, websocket.Config{})
	for words, handler := range map[string]http.HandlerFunc{
		"404 Not Found": http.NotFound,
		"302 Found":     http.RedirectHandler(url, http.StatusFound).ServeHTTP,
		"doesn't speak": func(w http.ResponseWriter, r *http.Request) {
			if conn, err := ws.Accept(w, r, nil); err == nil {
				_ = conn.CloseNow()
			}
		},
	} {
		wiretest.AwaitEnd(t, dial(t, serve(t, handler), websocket.Config{}), words, false)
	}
}

func TestOnlyATemporaryStatusIsWorthDialingAgain(t *testing.T) {
	for status, lost := range map[int]bool{400: false, 401: false, 403: false, 408: true, 425: true, 429: true, 500: true, 501: false, 502: true, 504: true} {
		url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
		wiretest.AwaitEnd(t, dial(t, url, websocket.Config{}), http.StatusText(status), lost)
	}
}

func TestAConfigForTheClientDoesNotOfferHTTP2(t *testing.T) {
	chosen, fingerprint := wiretest.Certificate(t)
	chosen.NextProtos = []string{"h2", "http/1.1"}
	host, _ := listen(t, websocket.Config{TLS: &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return chosen, nil }}})
	browser, err := wire.ClientTLS(&tls.Config{NextProtos: []string{"h2", "http/1.1"}}, fingerprint)
	if err != nil {
		t.Fatal(err)
	}
	conn, err := tls.Dial("tcp", host.Addr().String(), browser)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if got := conn.ConnectionState().NegotiatedProtocol; got != "http/1.1" || chosen.NextProtos[0] != "h2" {
		t.Errorf("negotiated %q, and the caller's list is %q", got, chosen.NextProtos)
	}
}

func TestASuspendedProcessKeepsItsPeers(t *testing.T) {
	wiretest.Suspend(t, func(idle time.Duration) (transport.Transport, transport.Transport) {
		host, url := listen(t, websocket.Config{IdleTimeout: idle})
		return host, dial(t, url, websocket.Config{IdleTimeout: idle})
	})
}

func TestBadArgumentsAreNamed(t *testing.T) {
	host, url := listen(t, websocket.Config{})
	_, fingerprint := wiretest.Certificate(t)
	addr := host.Addr().String()
	wiretest.Refusals(t, map[string]error{
		"lan.NewCertificate": wiretest.Err(websocket.Listen("", websocket.Config{TLS: &tls.Config{}})),
		addr:                 wiretest.Err(websocket.Listen(addr, websocket.Config{})),
		`origin "["`:         wiretest.Err(websocket.NewHost(websocket.Config{Origins: []string{"["}})),
		"not a URL":          wiretest.Err(websocket.Dial(addr, websocket.Config{})),
		"use wss://":         wiretest.Err(websocket.Dial(url, websocket.Config{Fingerprint: fingerprint})),
		"InsecureSkipVerify": wiretest.Err(websocket.Dial("wss://"+addr, websocket.Config{TLS: &tls.Config{InsecureSkipVerify: true}})),
	})
}
