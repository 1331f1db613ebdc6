package socket

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"sync"
	"syscall/js"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

// maxUnread is more than a correct host has under way, in both deliveries together.
const maxUnread = 3 * transport.MaxQueued

// socket is the browser's WebSocket as a byte stream.
//
// It doesn't go through coder/websocket, whose Close holds a lock until the close
// event. An error event comes first when the host has vanished, and its callback
// waits for that lock, which stops the page's event loop.
type socket struct {
	value    js.Value
	handlers map[string]js.Func

	mu      sync.Mutex
	changed sync.Cond
	open    bool
	unread  bytes.Buffer
	err     error // follows what is unread
}

// Opener returns the means to connect to target. The browser verifies a wss:// host by its own authorities.
func Opener(target *url.URL, _ *tls.Config, _ string) (wire.Opener, error) {
	if js.Global().Get("WebSocket").IsUndefined() {
		return nil, errors.New("this JavaScript runtime has no WebSocket")
	}
	return func(ctx context.Context) (wire.Conn, error) {
		s, err := newSocket(target.String())
		if err != nil {
			return wire.Conn{}, wire.Refusal{Err: err}
		}
		defer context.AfterFunc(ctx, func() { s.fail(ctx.Err()) })()
		if err := s.awaitOpen(); err != nil {
			s.close()
			return wire.Conn{}, err
		}
		return wire.Conn{Stream: s, Close: s.close}, nil
	}, nil
}

func newSocket(target string) (s *socket, err error) {
	defer wire.Catch(&err) // such as ws:// from a page on https://
	s = &socket{value: js.Global().Get("WebSocket").New(target, wire.Protocol), handlers: map[string]js.Func{}}
	s.changed.L = &s.mu
	s.value.Set("binaryType", "arraybuffer")
	s.on("open", func(js.Value) { s.open = true })
	s.on("message", s.receive)
	s.on("error", func(js.Value) { s.err = errors.New("the WebSocket failed; the browser's console may say why") })
	s.on("close", func(event js.Value) { s.err = fmt.Errorf("the WebSocket closed with code %d", event.Get("code").Int()) })
	return s, nil
}

// on handles an event, under the lock, until the first failure.
func (s *socket) on(name string, handle func(event js.Value)) {
	s.handlers[name] = js.FuncOf(func(_ js.Value, args []js.Value) any {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.err == nil {
			handle(args[0])
			s.changed.Broadcast()
		}
		return nil
	})
	s.value.Call("addEventListener", name, s.handlers[name])
}

func (s *socket) receive(event js.Value) {
	data := event.Get("data")
	if data.Type() != js.TypeObject {
		s.err = errors.New("the host sent text")
		return
	}
	array := js.Global().Get("Uint8Array").New(data)
	size := array.Length()
	if s.unread.Len()+size > maxUnread {
		s.err = errors.New("the host sent more than it had credit for")
		return
	}
	s.unread.Grow(size)
	room := s.unread.AvailableBuffer()[:size]
	js.CopyBytesToGo(room, array)
	s.unread.Write(room)
}

func (s *socket) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = err
	}
	s.changed.Broadcast()
}

func (s *socket) awaitOpen() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for !s.open && s.err == nil {
		s.changed.Wait()
	}
	return s.err
}

func (s *socket) Read(buffer []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.unread.Len() == 0 {
		if s.err != nil {
			return 0, s.err
		}
		s.changed.Wait()
	}
	return s.unread.Read(buffer)
}

// Write never blocks. The window counts what the browser holds (its bufferedAmount)
// as on its way, and so keeps that small.
func (s *socket) Write(frames []byte) (n int, err error) {
	defer wire.Catch(&err)
	s.value.Call("send", wire.Uint8Array(frames))
	return len(frames), nil
}

func (s *socket) close() {
	s.fail(net.ErrClosed)
	for name, handler := range s.handlers {
		s.value.Call("removeEventListener", name, handler)
		handler.Release()
	}
	s.value.Call("close")
}
