//go:build !js

package browsertest

import (
	"bytes"
	"cmp"
	"flag"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wiretest"
	"github.com/ecsgen/ecsgen/sync/transport/quic"
	"github.com/ecsgen/ecsgen/sync/transport/transporttest"
	"github.com/ecsgen/ecsgen/sync/transport/websocket"
	"github.com/ecsgen/ecsgen/sync/transport/webtransport"
)

var conform = flag.Bool("conform", false, "also run the conformance suite on the browser's WebTransport client")

// TestInChromium has all the tests, because they share a page.
func TestInChromium(t *testing.T) {
	b := openTab(t)
	t.Run("AMatchWithANativeClient", b.match)
	t.Run("TheLargestMessagesCrossAnMTUOf1280", b.narrowPath)
	t.Run("AMessageTooLargeForTheBrowsersDatagramsArrives", b.smallDatagrams)
	t.Run("ALostDatagramIsNotWaitedFor", b.loss)
	t.Run("ABurstOfDatagramsArrives", b.burst)
	t.Run("FallsBackWithoutWebTransport", b.noWebTransport)
	t.Run("FallsBackWithoutUDP", b.noUDP)
	t.Run("ARefusalIsFinal", b.refusals)
	t.Run("AnotherCertificateIsRefused", b.certificates)
	t.Run("AStalledWebSocketKeepsNoBacklog", b.stalledWebSocket)
	if *conform {
		t.Run("Conforms", b.conforms)
	}
}

// server has both hosts that a page may reach.
type server struct {
	udp *webtransport.Host
	tcp *websocket.Host
	// join dials udp, and falls back to tcp only after a failure.
	join request
}

func (b tab) listen(t *testing.T, config webtransport.Config) (s server) {
	config.TLS, s.join.Fingerprint = wiretest.Certificate(t)
	config.IdleTimeout = patience
	if config.Origins == nil {
		config.Origins = []string{b.origin}
	}
	s.udp = wiretest.Keep[*webtransport.Host](t)(webtransport.Listen("", config))
	s.tcp = wiretest.Keep[*websocket.Host](t)(websocket.Listen("", websocket.Config{Origins: []string{b.origin}, IdleTimeout: patience}))
	s.join.URL, s.join.Fallback, s.join.FallbackDelay = "https://"+s.udp.Addr().String(), "ws://"+s.tcp.Addr().String(), patience
	return s
}

// through makes join take a path that passes only some packets.
func (s *server) through(t *testing.T, pass func(size int) bool) {
	s.join.URL = "https://" + wiretest.Relay(t, s.udp.Addr(), pass).String()
}

// connect waits until the page has joined by WebTransport.
func (b tab) connect(t *testing.T, s server) (*client, transport.Peer) {
	c := b.dial(t, s.join)
	wiretest.Await(t, c, transport.Connected)
	return c, wiretest.Await(t, s.udp, transport.Connected).Peer
}

// playWithNative has the page and a native QUIC client play a match, and compares the three results.
func (s server) playWithNative(t *testing.T, page *client) {
	native := wiretest.Keep[*quic.Client](t)(quic.Dial(s.udp.Addr().String(), quic.Config{Fingerprint: s.join.Fingerprint, IdleTimeout: patience}))
	var onHost, onNative result
	var hostErr, nativeErr error
	var peers sync.WaitGroup
	peers.Go(func() { onHost, hostErr = play(lockstep.Host, transport.Merge(s.udp, s.tcp)) })
	peers.Go(func() { onNative, nativeErr = play(lockstep.Join, native) })
	out, pageErr := page.call(request{Call: "Play"})
	peers.Wait()
	must(t, cmp.Or(pageErr, hostErr, nativeErr))
	if onHost.Tick != endTick-1 || onHost.Steered != 1<<players-1 || out.Result != onHost || onNative != onHost {
		t.Errorf("the host has %+v, the native client %+v and the page %+v", onHost, onNative, out.Result)
	}
}

func (b tab) match(t *testing.T) {
	s := b.listen(t, webtransport.Config{})
	page := b.dial(t, s.join)
	s.playWithNative(t, page)
	if page.fellBack() {
		t.Error("the page played over WebSocket")
	}
}

func (b tab) narrowPath(t *testing.T) {
	s := b.listen(t, webtransport.Config{})
	const ipv4AndUDP = 20 + 8
	s.through(t, func(size int) bool { return ipv4AndUDP+size <= 1280 })
	wiretest.ExchangeTheLargest(t, s.udp, b.dial(t, s.join))

	// Under IPv6's longer header Chromium's packets don't fit, so there either way of connecting will do.
	s = b.listen(t, webtransport.Config{})
	s.through(t, wiretest.FitsMTU1280)
	s.join.FallbackDelay = 100 * time.Millisecond
	wiretest.ExchangeTheLargest(t, transport.Merge(s.udp, s.tcp), b.dial(t, s.join))
}

// smallDatagrams imitates a browser that has a lower limit, and drops what exceeds it as the standard says.
func (b tab) smallDatagrams(t *testing.T) {
	b.replace(t, "window", "WebTransport", `class extends WebTransport {
		get datagrams() {
			const real = super.datagrams, writer = real.writable.getWriter();
			const writable = new WritableStream({write: bytes => bytes.length > 512 || writer.write(bytes)});
			return {maxDatagramSize: 512, readable: real.readable, createWritable: () => writable};
		}
	}`)
	s := b.listen(t, webtransport.Config{})
	wiretest.ExchangeTheLargest(t, s.udp, b.dial(t, s.join))
}

// loss drops one packet each way. On a stream, its message would still come before the next.
func (b tab) loss(t *testing.T) {
	s := b.listen(t, webtransport.Config{})
	const size = 700
	var armed atomic.Bool
	s.through(t, func(packet int) bool { return packet < size || packet > size+200 || !armed.Swap(false) })
	page, peer := b.connect(t, s)
	for _, way := range []struct {
		from, to transport.Transport
		peer     transport.Peer
	}{{page, s.udp, transport.Host}, {s.udp, page, peer}} {
		armed.Store(true)
		must(t, way.from.Send(way.peer, transport.Unreliable, make([]byte, size)))
		for deadline := time.Now().Add(patience); armed.Load() && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		must(t, way.from.Send(way.peer, transport.Unreliable, []byte("next")))
		if got := wiretest.Await(t, way.to, transport.Message).Payload; string(got) != "next" {
			t.Errorf("a message of %d bytes came first", len(got))
		}
	}
}

// burst sends while the page is busy with a frame, so that the browser has to hold the datagrams.
func (b tab) burst(t *testing.T) {
	const count = 24
	s := b.listen(t, webtransport.Config{})
	page, peer := b.connect(t, s)
	payload := bytes.Repeat([]byte{7}, 1000)
	page.must(request{Call: "Send", Delivery: transport.Unreliable, Payload: payload, Repeat: count - 1})
	evaluate[chromedp.Void](t, b, `void setTimeout(() => { for (const end = Date.now() + 100; Date.now() < end;); })`)
	for range count {
		must(t, s.udp.Send(peer, transport.Unreliable, payload))
	}
	for range count {
		wiretest.Await(t, s.udp, transport.Message)
		wiretest.Await(t, page, transport.Message)
	}
}

func (b tab) noWebTransport(t *testing.T) {
	b.replace(t, "window", "WebTransport", "undefined")
	s := b.listen(t, webtransport.Config{})
	page := b.dial(t, s.join)
	wiretest.ExchangeTheLargest(t, s.tcp, page)
	if !page.fellBack() {
		t.Error("FellBack is false")
	}
	s.join.Fallback = ""
	wiretest.AwaitEnd(t, b.dial(t, s.join), "this page has no WebTransport", false)
}

func (b tab) noUDP(t *testing.T) {
	s := b.listen(t, webtransport.Config{})
	s.through(t, func(int) bool { return false })
	s.join.FallbackDelay = 0
	page := b.dial(t, s.join)
	s.playWithNative(t, page)
	if !page.fellBack() {
		t.Error("FellBack is false")
	}
}

// refusals has a fallback that would admit the page.
func (b tab) refusals(t *testing.T) {
	foreign := b.listen(t, webtransport.Config{Origins: []string{}})
	wiretest.AwaitEnd(t, b.dial(t, foreign.join), b.origin+`" is not among the host's Config.Origins`, false)

	full := b.listen(t, webtransport.Config{MaxConnections: 1})
	first, peer := b.connect(t, full)
	wiretest.AwaitEnd(t, b.dial(t, full.join), "the host is full", true)
	full.udp.Disconnect(peer, "banned")
	wiretest.AwaitEnd(t, first, "banned", false)
}

func (b tab) certificates(t *testing.T) {
	s := b.listen(t, webtransport.Config{})
	_, other := wiretest.Certificate(t)
	for _, fingerprint := range []string{other, ""} {
		wiretest.AwaitEnd(t, b.dial(t, request{URL: s.join.URL, Fingerprint: fingerprint}), "WebTransport failed", true)
	}
}

// stalledWebSocket counts all that the page hands to its socket, which is no less than its bufferedAmount.
func (b tab) stalledWebSocket(t *testing.T) {
	b.replace(t, "WebSocket.prototype", "send", `(window.handed = 0, function(bytes) {
		handed += bytes.length;
		original.value.call(this, bytes);
	})`)
	s := b.listen(t, webtransport.Config{})
	var stall sync.Mutex
	page := b.dial(t, request{URL: "ws://" + proxy(t, s.tcp.Addr(), &stall).String()})
	wiretest.Await(t, page, transport.Connected)
	stall.Lock()
	defer stall.Unlock()
	for range 20 {
		page.must(request{Call: "Send", Delivery: transport.Unreliable, Payload: make([]byte, 1000), Repeat: 999})
	}
	if handed := evaluate[int](t, b, "handed"); handed < 16<<10 || handed > 34<<10 {
		t.Errorf("the socket got %d of 20 million bytes, and the first window is 32 KiB", handed)
	}
}

// proxy joins one TCP connection to the host. While stall is locked, it passes nothing on to the host.
func proxy(t *testing.T, host net.Addr, stall *sync.Mutex) net.Addr {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	far, err := net.Dial("tcp", host.String())
	must(t, err)
	t.Cleanup(func() { far.Close() })
	go func() {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		defer near.Close()
		go io.Copy(stalling{far, stall}, near) //nolint:errcheck // the client notices a failure
		_, _ = io.Copy(near, far)
	}()
	return listener.Addr()
}

type stalling struct {
	to    io.Writer
	stall *sync.Mutex
}

func (s stalling) Write(bytes []byte) (int, error) {
	s.stall.Lock()
	defer s.stall.Unlock()
	return s.to.Write(bytes)
}

func (b tab) conforms(t *testing.T) {
	transporttest.Run(t, func(t *testing.T) transporttest.Network {
		s := b.listen(t, webtransport.Config{})
		s.join.Fallback = ""
		return wiretest.Network(s.udp, func() transport.Transport { return b.dial(t, s.join) })
	})
}
