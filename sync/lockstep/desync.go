package lockstep

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/internal/timeline"
	"github.com/ecsgen/ecsgen/sync/session"
)

const (
	// maxSaved bounds the files that a client which keeps desyncing leaves behind.
	maxSaved = 8
	// maxReportText bounds what the host is told of a report. It is within any Limits.MessageBytes.
	maxReportText = 3 << 10
	// maxUncompared is how many checksums a client holds for want of their counterparts.
	maxUncompared = 1 << 20
)

// A verifier compares a client's checksums with the host's. Either peer may confirm a
// tick first.
type verifier struct {
	host timeline.Log
	// next is the first tick that is not compared, and agreed the Tick of the last state
	// that was equal.
	next, agreed uint64
	// asking says that next differed and the host's state is awaited. local is this
	// peer's, if it was kept.
	asking bool
	local  []byte
	// remedy is the host's state of remedyTick, to be taken once the log has got there.
	remedy     []byte
	remedyTick uint64
	// blind says that it differs for good.
	blind   bool
	desyncs int
	// final has the host's checksum after the match's last tick, if hasFinal is set.
	final    messages.Final
	hasFinal bool
}

func (v *verifier) reset(tick uint64) {
	v.host.Reset(tick)
	v.next, v.agreed = tick, tick
}

func (c *client) takeChecksum(tick uint64, checksum []byte) error {
	host := &c.verifier.host
	if compared := c.s.compares(tick); compared && len(checksum) != 8 || host.End()-host.First() > maxUncompared {
		return fmt.Errorf("the checksum of tick %d is damaged, or out of turn", tick)
	}
	host.Append(checksum)
	return nil
}

func (c *client) verify() {
	s, v := c.s, &c.verifier
	if v.remedy != nil && s.peer.State == session.Running && s.line.Confirmed() >= v.remedyTick {
		c.recover()
	}
	for ; !v.asking && v.remedy == nil && v.next < min(s.line.Confirmed(), v.host.End()); v.next++ {
		if !v.blind && !s.compares(v.next) {
			continue
		}
		if !v.blind && !bytes.Equal(s.checksums.At(v.next), v.host.At(v.next)) {
			c.desync(binary.LittleEndian.Uint64(v.host.At(v.next)))
			break
		}
		v.agreed = v.next + 1
	}
	c.verifyLast()
	if s.line.Confirmed() > v.next+maxUncompared {
		c.core.Net.Leave("the host sends no checksums")
	}
	v.host.Forget(v.next)
	s.checksums.Forget(v.next)
	// The frames since the last equal state are for a desync's replay.
	s.line.Log.Forget(min(v.next, max(v.agreed, minus(s.line.Confirmed(), uint64(s.config.Backlog)))))
}

// verifyLast compares the match's last tick, which ChecksumInterval may have passed over. A client can
// learn that a tick was the last only after it has run.
func (c *client) verifyLast() {
	s, v := c.s, &c.verifier
	if !s.atEnd() || !v.hasFinal || v.next != s.end() || v.agreed == v.next || v.blind {
		return
	}
	if s.line.ConfirmedState().Checksum() == v.final.Checksum {
		v.agreed = v.next
		return
	}
	v.next--
	c.desync(v.final.Checksum)
}

// desync deals with the tick verifier.next, after which the host had another checksum.
func (c *client) desync(hostChecksum uint64) {
	s, v := c.s, &c.verifier
	v.asking, v.local = true, nil
	v.desyncs++
	if state := s.stateAt(v.next + 1); state != nil {
		v.local = state.AppendSnapshot(nil)
	}
	c.report(session.Event{Kind: session.Desynced}, ".replay", func(out io.Writer) error { return c.writeLeadUp(out, hostChecksum) })
	c.core.Tell(peer.Encode(&c.buffer, kindDesync, messages.Desync{Tick: v.next}, nil))
}

// stateAt returns the confirmed world whose Tick is tick, or nil if that is not kept.
func (s *Session) stateAt(tick uint64) *ecs.World {
	if tick == s.line.Confirmed() {
		return s.line.ConfirmedState()
	}
	return s.line.State(tick)
}

var errForgotten = errors.New("the state was no longer kept: raise Config.History or HistoryBytes")

// writeLeadUp writes the ticks since the last equal state, with the host's checksum after
// them. Verifying that replay shows whether a machine agrees with the host.
func (c *client) writeLeadUp(out io.Writer, hostChecksum uint64) error {
	s, v := c.s, &c.verifier
	start := s.line.State(v.agreed)
	if start == nil || v.agreed < s.line.Log.First() {
		return errForgotten
	}
	w, err := record.NewWriter(out, start, record.Config{GameVersion: s.config.GameVersion})
	for tick := v.agreed; tick <= v.next && err == nil; tick++ {
		var checksum uint64
		if tick == v.next {
			checksum = hostChecksum
		}
		err = w.WriteTick(s.line.Frame(tick), nil, checksum)
	}
	return err
}

// explain takes the host's answer to a desync: its state after that tick, or a later one.
func (c *client) explain(snapshot []byte) error {
	s, v := c.s, &c.verifier
	remote, err := c.open(snapshot)
	if err != nil {
		return err
	}
	if remote.Tick() <= v.next {
		return fmt.Errorf("its snapshot has tick %d, from before the desync", remote.Tick())
	}
	var report *record.Report
	if err = errForgotten; v.local != nil && remote.Tick() == v.next+1 {
		report, err = record.NewReport(v.next, v.local, snapshot)
	}
	c.report(session.Event{Kind: session.Explained, Report: report}, ".desync", func(out io.Writer) error {
		if err != nil {
			return err
		}
		report.Note = "The local state is a client's, and the remote one its host's."
		file, _ := report.AppendBinary(nil) // it never fails
		_, err := out.Write(file)
		return err
	})
	c.tellReport(report, err)
	if v.asking, v.local, v.blind = false, nil, !s.config.Recover; s.config.Recover {
		v.remedy, v.remedyTick = snapshot, remote.Tick()
	}
	return nil
}

// tellReport sends the host a report's text, or why there is none. Its states would break
// the limits on a client's traffic.
func (c *client) tellReport(report *record.Report, err error) {
	var text string
	if err != nil {
		text = err.Error()
	} else {
		text = report.String()
	}
	c.buffer = append(append(c.buffer[:0], kindReport), text[:min(len(text), maxReportText)]...)
	c.core.Tell(c.buffer)
}

// recover takes the host's state. The ticks since then run again from the log.
func (c *client) recover() {
	s, v := c.s, &c.verifier
	err := c.restore(v.remedy, v.remedyTick)
	if v.remedy = nil; err != nil {
		v.blind = true
		c.core.Net.Leave("the host sent a bad message: " + err.Error())
		return
	}
	s.adopt()
	v.next, v.agreed, c.level = s.line.Next(), s.line.Next(), s.line.Next()
	s.peer.Tell(session.Event{Kind: session.Recovered, Tick: s.line.Next(), Seat: s.peer.Seat})
}

// report tells the game of a desync, and of the file that write fills.
func (c *client) report(e session.Event, extension string, write func(io.Writer) error) {
	e.Tick, e.Seat = c.verifier.next, c.s.peer.Seat
	var content bytes.Buffer
	err := write(&content)
	if err == nil && c.verifier.desyncs > maxSaved {
		err = fmt.Errorf("only the first %d desyncs are saved", maxSaved)
	}
	if err == nil {
		e.Path, err = save(c.s.config.DesyncDir, fmt.Sprintf("desync-%d-*%s", e.Tick, extension), content.Bytes())
	}
	if err != nil {
		e.Reason = err.Error()
	}
	c.s.peer.Tell(e)
}

func save(dir, pattern string, content []byte) (path string, err error) {
	if dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("%w: set Config.DesyncDir", err)
		}
		dir = filepath.Join(cache, "ecsgen", "desyncs")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	f, err := os.CreateTemp(dir, pattern)
	if err != nil {
		return "", err
	}
	_, err = f.Write(content)
	if err = errors.Join(err, f.Close()); err != nil {
		return "", errors.Join(err, os.Remove(f.Name()))
	}
	return f.Name(), nil
}
