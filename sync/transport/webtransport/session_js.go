package webtransport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"syscall/js"

	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

// bufferedDatagrams is how many datagrams the browser may hold each way. Chromium's default is one,
// with which each write waits for the one before it to leave. The window bounds their bytes.
const bufferedDatagrams = 256

// session is the browser's WebTransport, with one stream.
type session struct {
	value     js.Value
	datagrams js.Value
	closed    context.Context
	cancel    context.CancelFunc

	streamIn, datagramsIn   reader
	streamOut, datagramsOut js.Value // writers
	unread                  []byte   // of the stream's last chunk
}

func opener(target *url.URL, config Config) (wire.Opener, error) {
	if config.TLS != nil {
		return nil, errors.New("a browser verifies certificates itself; leave out TLS, and set Fingerprint to pin one")
	}
	options := map[string]any{"requireUnreliable": true, "congestionControl": "low-latency"}
	if config.Fingerprint != "" {
		sum, err := wire.ParseFingerprint(config.Fingerprint)
		if err != nil {
			return nil, err
		}
		options["serverCertificateHashes"] = []any{map[string]any{"algorithm": "sha-256", "value": wire.Uint8Array(sum)}}
	}
	return func(ctx context.Context) (wire.Conn, error) {
		s, err := newSession(target, options)
		switch {
		case err != nil && config.Fallback == "":
			return wire.Conn{}, wire.Refusal{Err: err}
		case err != nil:
			return wire.Conn{}, err
		}
		if err := s.open(ctx); err != nil {
			s.close()
			return wire.Conn{}, err
		}
		return wire.Conn{Stream: s, Datagrams: s, Close: s.close}, nil
	}, nil
}

func newSession(target *url.URL, options map[string]any) (s *session, err error) {
	defer wire.Catch(&err)
	class := js.Global().Get("WebTransport")
	if class.IsUndefined() {
		return nil, errors.New("this page has no WebTransport, which needs a recent browser, and https:// or localhost")
	}
	s = &session{value: class.New(target.String(), options)}
	s.closed, s.cancel = context.WithCancel(context.Background())
	return s, nil
}

func (s *session) open(ctx context.Context) (err error) {
	defer wire.Catch(&err)
	if _, err := await(ctx, s.value.Get("ready")); err != nil {
		return fmt.Errorf("WebTransport failed, and the browser's console may say why: %w", err)
	}
	stream, err := await(ctx, s.value.Call("createBidirectionalStream"))
	if err != nil {
		return err
	}
	s.datagrams = s.value.Get("datagrams")
	// The standard has renamed these limits, and put createWritable in the place of writable. Browsers have either.
	for _, limit := range []string{"incomingHighWaterMark", "outgoingHighWaterMark", "incomingMaxBufferedDatagrams", "outgoingMaxBufferedDatagrams"} {
		s.datagrams.Set(limit, bufferedDatagrams)
	}
	writable := s.datagrams.Get("writable")
	if writable.IsUndefined() {
		writable = s.datagrams.Call("createWritable")
	}
	s.streamIn.value, s.streamOut = stream.Get("readable").Call("getReader"), stream.Get("writable").Call("getWriter")
	s.datagramsIn.value, s.datagramsOut = s.datagrams.Get("readable").Call("getReader"), writable.Call("getWriter")
	return nil
}

func (s *session) Read(buffer []byte) (n int, err error) {
	for len(s.unread) == 0 && err == nil {
		s.unread, err = s.streamIn.next(s.closed)
	}
	n = copy(buffer, s.unread)
	s.unread = s.unread[n:]
	return n, err
}

func (s *session) Write(frames []byte) (int, error) {
	if _, err := await(s.closed, s.streamOut.Call("write", wire.Uint8Array(frames))); err != nil {
		return 0, err
	}
	return len(frames), nil
}

func (s *session) ReceiveDatagram(ctx context.Context) ([]byte, error) {
	return s.datagramsIn.next(ctx)
}

var errTooLarge = errors.New("the browser's datagrams are smaller")

// SendDatagram refuses a datagram that the browser would drop without a word.
func (s *session) SendDatagram(datagram []byte) error {
	if most := s.datagrams.Get("maxDatagramSize"); most.Type() == js.TypeNumber && len(datagram) > most.Int() {
		return errTooLarge
	}
	_, err := await(s.closed, s.datagramsOut.Call("write", wire.Uint8Array(datagram)))
	return err
}

func (s *session) close() {
	defer wire.Catch(new(error)) // some browsers throw if the session has failed already
	s.cancel()
	s.value.Call("close")
}

// reader takes chunks from a ReadableStream of bytes.
type reader struct {
	value js.Value
	chunk []byte
}

// next returns a chunk, which lasts until the next call.
func (r *reader) next(ctx context.Context) ([]byte, error) {
	result, err := await(ctx, r.value.Call("read"))
	if err != nil {
		return nil, err
	}
	if result.Get("done").Bool() {
		return nil, io.EOF
	}
	array := result.Get("value")
	size := array.Length()
	r.chunk = slices.Grow(r.chunk[:0], size)[:size]
	js.CopyBytesToGo(r.chunk, array)
	return r.chunk, nil
}

// await returns a promise's value, once it has settled.
func await(ctx context.Context, promise js.Value) (js.Value, error) {
	settled := make(chan js.Value, 1)
	var callback js.Func
	callback = js.FuncOf(func(_ js.Value, args []js.Value) any {
		callback.Release() // no sooner, since the promise may outlast the context
		settled <- args[0].Index(0)
		return nil
	})
	js.Global().Get("Promise").Call("allSettled", []any{promise}).Call("then", callback)
	select {
	case <-ctx.Done():
		return js.Value{}, ctx.Err()
	case outcome := <-settled:
		if outcome.Get("status").String() == "rejected" {
			return js.Value{}, errors.New(js.Global().Call("String", outcome.Get("reason")).String())
		}
		return outcome.Get("value"), nil
	}
}
