//go:build !js

package webtransport_test

import (
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wiretest"
	"github.com/ecsgen/ecsgen/sync/transport/websocket"
	"github.com/ecsgen/ecsgen/sync/transport/webtransport"
)

func TestANativeClientFallsBackOnlyIfUDPIsBlocked(t *testing.T) {
	t.Parallel()
	host, config := listen(t, webtransport.Config{IdleTimeout: time.Minute})
	blocked := wiretest.Relay(t, host.Addr(), func(int) bool { return false })
	sockets := wiretest.Keep[*websocket.Host](t)(websocket.Listen("", websocket.Config{}))
	config.Fallback, config.FallbackDelay = "ws://"+sockets.Addr().String(), time.Minute

	direct := dial(t, host.Addr(), config)
	wiretest.Await(t, direct, transport.Connected)

	mistaken := config
	certificate(t, &mistaken)
	wiretest.AwaitEnd(t, dial(t, host.Addr(), mistaken), "not the pinned", false)

	config.FallbackDelay = time.Millisecond
	indirect := dial(t, blocked, config)
	wiretest.ExchangeTheLargest(t, sockets, indirect)
	if direct.FellBack() || !indirect.FellBack() {
		t.Errorf("FellBack is %v with UDP, and %v without", direct.FellBack(), indirect.FellBack())
	}
}

func TestANativeClientVerifiesItsFallback(t *testing.T) {
	t.Parallel()
	var config webtransport.Config
	sockets := wiretest.Keep[*websocket.Host](t)(websocket.Listen("", websocket.Config{TLS: certificate(t, &config)}))
	blocked := wiretest.Relay(t, sockets.Addr(), func(int) bool { return false })
	config.Fallback, config.FallbackDelay = "wss://"+sockets.Addr().String(), time.Millisecond
	wiretest.Await(t, dial(t, blocked, config), transport.Connected)
	certificate(t, &config)
	wiretest.AwaitEnd(t, dial(t, blocked, config), "not the pinned", false)
}
