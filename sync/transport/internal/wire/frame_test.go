package wire

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/ecsgen/ecsgen/sync/transport"
)

func TestFramesHaveTheDocumentedBytes(t *testing.T) {
	stream := []byte{0x84, 0xf1, 0x04, 0x10, 'h', 'i', 0x01, 0x32, 0x0b, 'a', 0x0e, 0x17, 0x0d, '!'}
	var written []byte
	d := decoder{stream: bufio.NewReader(bytes.NewReader(stream))}
	for _, want := range []frame{
		{hello, 10_000, nil}, {reliable, 2, []byte("hi")}, {unreliable, 0, []byte{}},
		{credit, 6, nil}, {part, 1, []byte("a")}, {mark, 1, nil}, {receipt, 2, nil}, {goodbye, 1, []byte("!")},
	} {
		got, err := d.next()
		if err != nil || got.kind != want.kind || got.number != want.number || !bytes.Equal(got.payload, want.payload) {
			t.Fatalf("got %+v, %v, want %+v", got, err, want)
		}
		written = append(appendNumber(written, want.kind, want.number), want.payload...)
	}
	if !bytes.Equal(written, stream) {
		t.Errorf("wrote %x, want %x", written, stream)
	}
}

var greeting = appendNumber(nil, hello, 10_000)

// FuzzStream gives a host any bytes as a client's whole stream.
func FuzzStream(f *testing.F) {
	f.Add(slices.Concat(greeting, appendPayload(nil, reliable, []byte("hi")), appendPayload(nil, goodbye, []byte("\xffbye"))))
	f.Add(slices.Concat(greeting, appendPayload(nil, unreliable, nil), appendNumber(nil, credit, 1)))
	f.Add(slices.Concat(greeting, bytes.Repeat([]byte{0xff}, 11)))
	f.Add(slices.Concat(greeting, appendPayload(nil, part, []byte("h")), appendNumber(nil, mark, 1), appendPayload(nil, reliable, []byte("i"))))
	f.Fuzz(func(t *testing.T, stream []byte) {
		s := NewServer(time.Minute, 1, func() {})
		defer s.Close()
		s.Serve(Conn{Stream: bufio.NewReadWriter(bufio.NewReader(bytes.NewReader(stream)), bufio.NewWriter(io.Discard)), Close: func() {}})
		var events []transport.Event
		for event, ok := s.Poll(); ok; event, ok = s.Poll() {
			events = append(events, event)
			if event.Delivery.Check(event.Payload) != nil || len(event.Payload) > len(stream) ||
				len(event.Reason) > transport.MaxReason || !utf8.ValidString(event.Reason) {
				t.Fatalf("got %+v", event)
			}
		}
		for i, event := range events {
			if (event.Kind == transport.Connected) != (i == 0) || (event.Kind == transport.Disconnected) != (i == len(events)-1) {
				t.Fatalf("events are out of order: %+v", events)
			}
		}
	})
}
