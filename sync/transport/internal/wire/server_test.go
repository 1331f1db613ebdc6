package wire

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wiretest"
)

const idle = 10 * time.Second

// onVirtualTime runs a test with a host for two connections.
func onVirtualTime(t *testing.T, test func(*testing.T, *Server)) {
	synctest.Test(t, func(t *testing.T) { test(t, newServer(t)) })
}

func newServer(t *testing.T) *Server {
	return wiretest.Keep[*Server](t)(NewServer(idle, 2, func() {}), nil)
}

func asConn(c net.Conn) Conn { return Conn{Stream: c, Close: func() { c.Close() }} }

// plug returns the far end of a new connection.
func plug(t *testing.T, s *Server) net.Conn {
	if err := s.Reserve(); err != nil {
		t.Fatal(err)
	}
	near, far := net.Pipe()
	go func() {
		defer s.Free()
		s.Serve(asConn(near))
	}()
	return far
}

func connect(t *testing.T, s *Server, idle time.Duration) *Endpoint {
	conn := asConn(plug(t, s))
	client := wiretest.Keep[*Endpoint](t)(Dial(idle, func(context.Context) (Conn, error) { return conn, nil }), nil)
	wiretest.Await(t, s, transport.Connected)
	wiretest.Await(t, client, transport.Connected)
	return client
}

func last(end transport.Transport) (event transport.Event) {
	for next, ok := end.Poll(); ok; next, ok = end.Poll() {
		event = next
	}
	return event
}

func TestAPeerThatBreaksTheProtocolIsToldWhyAndDropped(t *testing.T) {
	for words, stream := range map[string][]byte{
		"only once":            greeting,
		"awaits none":          appendNumber(nil, receipt, 2),
		"parts of a message":   bytes.Repeat(appendPayload(nil, part, make([]byte, transport.MaxReliable/2)), 3),
		"the limit is 262144":  appendNumber(nil, reliable, transport.MaxReliable+1),
		"the limit is 1100":    appendNumber(nil, unreliable, transport.MaxUnreliable+1),
		"the limit is 512":     appendNumber(nil, goodbye, transport.MaxReason+1),
		"never sent":           appendNumber(nil, credit, 1),
		"there was credit for": bytes.Repeat(appendPayload(nil, reliable, make([]byte, transport.MaxReliable)), 4),
	} {
		onVirtualTime(t, func(t *testing.T, s *Server) {
			bystander, far := connect(t, s, idle), plug(t, s)
			if _, err := far.Write(slices.Concat(greeting, stream)); err != nil {
				t.Fatal(err)
			}
			answer, _ := io.ReadAll(far)
			if event := last(s); event.Peer != 2 || event.Lost || !bytes.HasSuffix(answer, []byte(event.Reason)) || !bytes.Contains(answer, []byte(words)) {
				t.Errorf("%s: the host got %+v and answered %q", words, event, answer)
			}
			if err := bystander.Send(transport.Host, transport.Reliable, nil); err != nil {
				t.Error(err)
			}
			wiretest.Await(t, s, transport.Message)
		})
	}
}

func TestSilenceEndsAConnectionAtTheTimeout(t *testing.T) {
	onVirtualTime(t, func(t *testing.T, s *Server) {
		mute, greeter := plug(t, s), plug(t, s)
		if _, err := greeter.Write(greeting); err != nil {
			t.Fatal(err)
		}
		wiretest.Await(t, s, transport.Connected)
		time.Sleep(idle - 100*time.Millisecond)
		if event, ok := s.Poll(); ok || !errors.Is(s.Reserve(), ErrFull) {
			t.Fatalf("before the timeout: %+v, or room for a third", event)
		}
		time.Sleep(idle / 4)
		if event, _ := s.Poll(); !event.Lost || last(s).Kind != 0 {
			t.Errorf("after it: %+v, or further events", event)
		}
		if answer, err := io.ReadAll(mute); err != nil || len(answer) > 0 {
			t.Errorf("a connection without a hello got %q, %v", answer, err)
		}
		connect(t, s, idle)
	})
}

func TestEndsWithDifferentTimeoutsKeepEachOtherAlive(t *testing.T) {
	onVirtualTime(t, func(t *testing.T, s *Server) {
		hasty, patient := connect(t, s, minIdle), connect(t, s, time.Hour)
		time.Sleep(3 * idle)
		for _, end := range []transport.Transport{s, hasty, patient} {
			if event, ok := end.Poll(); ok {
				t.Errorf("got %+v", event)
			}
		}
	})
}

func TestPeersThatLeftTakeRoomUntilTheyArePolled(t *testing.T) {
	onVirtualTime(t, func(t *testing.T, s *Server) {
		for range 5 {
			far := plug(t, s)
			if _, err := far.Write(greeting); err != nil {
				t.Fatal(err)
			}
			far.Close()
			synctest.Wait()
		}
		if event := last(s); event.Peer != 2 {
			t.Errorf("the last event is %+v, want one from peer 2", event)
		}
	})
}

func TestShutdownGivesUpOnAPeerThatTalksButNeverReads(t *testing.T) {
	onVirtualTime(t, func(t *testing.T, s *Server) {
		far := plug(t, s)
		go func() {
			for _, err := far.Write(greeting); err == nil; _, err = far.Write(appendNumber(nil, credit, 0)) {
				time.Sleep(time.Second)
			}
		}()
		wiretest.Await(t, s, transport.Connected)
		ctx, cancel := context.WithTimeout(t.Context(), idle/2)
		defer cancel()
		start := time.Now()
		if early, err := s.Shutdown(ctx), s.Shutdown(t.Context()); early == nil || err != nil || time.Since(start) > idle {
			t.Errorf("got %v, then %v after %v", early, err, time.Since(start))
		}
		time.Sleep(time.Second)
	})
}

func TestADialCanBeCalledOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := wiretest.Keep[*Endpoint](t)(Dial(time.Hour, func(ctx context.Context) (Conn, error) {
			<-ctx.Done()
			return Conn{}, ctx.Err()
		}), nil)
		client.Disconnect(transport.Host, "never mind")
		wiretest.AwaitEnd(t, client, "never mind", false)
	})
}

func TestSteadyTrafficDoesNotAllocate(t *testing.T) {
	s := newServer(t)
	client, payload := connect(t, s, idle), make([]byte, 1000)
	ticks := func() {
		for range 1000 {
			if err := client.Send(transport.Host, transport.Reliable, payload); err != nil {
				t.Fatal(err)
			}
			for _, ok := s.Poll(); !ok; _, ok = s.Poll() {
				runtime.Gosched()
			}
		}
	}
	if mallocs := alloctest.Steady(ticks); mallocs != 0 {
		t.Errorf("%v allocations for 1,000 messages", mallocs)
	}
}
