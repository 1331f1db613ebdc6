package wire

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/queue"
)

// Conn is an open connection. Its methods may block, until Close.
type Conn struct {
	Stream    io.ReadWriter
	Datagrams Datagrams // may be nil
	Close     func()
}

// Datagrams carries unreliable messages beside the stream. One that SendDatagram refuses
// takes the stream. What ReceiveDatagram returns need last only until the next call.
type Datagrams interface {
	SendDatagram([]byte) error
	ReceiveDatagram(context.Context) ([]byte, error)
}

// pump moves bytes between a link and its connection.
type pump struct {
	link  *link
	mu    *sync.Mutex
	conn  Conn
	heard atomic.Bool
}

// run serves the link until the connection is over, and closes it.
func (l *link) run(ctx context.Context, conn Conn) {
	p := &pump{link: l, mu: &l.owner.mu, conn: conn}
	var running sync.WaitGroup
	if conn.Datagrams != nil {
		p.mu.Lock()
		l.datagrams = new(queue.Queue[transport.Delivery])
		p.mu.Unlock()
		running.Go(func() { p.writeDatagrams(ctx) })
		running.Go(func() { p.readDatagrams(ctx) })
	}
	running.Go(func() { p.writeStream(ctx) })
	running.Go(func() {
		defer l.abort()
		p.readStream()
	})
	p.watch(ctx)
	l.abort()
	conn.Close()
	running.Wait()
}

func (l *link) finish(reason string, lost bool) {
	l.owner.mu.Lock()
	defer l.owner.mu.Unlock()
	l.end(Reason(reason), lost)
}

// watch returns when the peer has been silent for the idle timeout, or has taken
// that long over its hello or our goodbye. It counts checks and reads no clock, so
// that a pause of this process isn't blamed on the peer.
func (p *pump) watch(ctx context.Context) {
	const checks = 8
	l := p.link
	ticker := time.NewTicker(l.owner.idle / checks)
	defer ticker.Stop()
	for missed := 0; missed < checks; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		p.mu.Lock()
		if missed++; p.heard.Swap(false) && l.greeted && !l.ended {
			missed = 0
		}
		p.mu.Unlock()
	}
	l.finish(fmt.Sprintf("the connection timed out after %v", l.owner.idle), true)
}

// Read notes each sign of life, also in the middle of a long message.
func (p *pump) Read(buffer []byte) (int, error) {
	n, err := p.conn.Stream.Read(buffer)
	p.heard.Store(true)
	return n, err
}

func (p *pump) readStream() {
	l, d := p.link, decoder{stream: bufio.NewReader(p)}
	f, err := d.next()
	for ; err == nil && f.kind != goodbye; f, err = d.next() {
		p.mu.Lock()
		err = l.receive(f)
		p.mu.Unlock()
		if err != nil {
			break
		}
	}
	switch _, broken := errors.AsType[violation](err); {
	case err == nil:
		p.mu.Lock()
		l.receiveGoodbye(string(f.payload))
		p.mu.Unlock()
	case broken:
		p.mu.Lock()
		l.sayGoodbye(err.Error())
		p.mu.Unlock()
		_, _ = io.Copy(io.Discard, d.stream) // until the peer has read why, and closes
	default:
		l.finish("the connection was lost: "+err.Error(), true)
	}
}

// writeStream leaves a failure to readStream, which may have a goodbye still to read.
func (p *pump) writeStream(ctx context.Context) {
	var frames []byte
	period := p.link.owner.idle
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for beat := false; ; {
		p.mu.Lock()
		frames = p.link.take(frames[:0], beat)
		if next := p.link.beatPeriod(); next != period {
			period = next
			ticker.Reset(period)
		}
		step := p.link.window.markStep()
		p.mu.Unlock()
		// A browser hands over each write only when all of it has come, so a long one would delay its first marks.
		for piece := range slices.Chunk(frames, step) {
			if _, err := p.conn.Stream.Write(piece); err != nil {
				return
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			beat = true
		case <-p.link.wakeStream:
			beat = false
		}
	}
}

func (p *pump) readDatagrams(ctx context.Context) {
	for {
		payload, err := p.conn.Datagrams.ReceiveDatagram(ctx)
		if err != nil {
			return
		}
		p.heard.Store(true)
		if f, ok := parseDatagram(payload); ok {
			p.mu.Lock()
			p.link.receiveDatagram(f)
			p.mu.Unlock()
		}
	}
}

// writeDatagrams has a goroutine of its own, because sending one blocks for as
// long as the peer acknowledges nothing.
func (p *pump) writeDatagrams(ctx context.Context) {
	for ctx.Err() == nil {
		p.mu.Lock()
		if p.link.datagrams.Empty() {
			p.mu.Unlock()
			select {
			case <-ctx.Done():
			case <-p.link.wakeDatagrams:
			}
			continue
		}
		_, payload := p.link.datagrams.Pop()
		p.mu.Unlock()
		if p.conn.Datagrams.SendDatagram(payload) != nil {
			p.mu.Lock()
			p.link.reroute(payload)
			p.mu.Unlock()
		}
	}
}
