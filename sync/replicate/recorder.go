package replicate

import (
	"math"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	demos "github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/session"
)

// A demo is the messages that a client has accepted, in order. It is played by a client that has no
// connection and predicts nothing, so it is decoded and shown by the same code as a match.
//
//	                           ┌──▶ Config.Replay ─────────────────────────────┐
//	host ──▶ client ──▶ recorder                                               ├──▶ Player (player.go)
//	                           └──▶ the last few seconds (recent.go) ──▶ a demo ┘

// A recorder passes on what a client has accepted.
type recorder struct {
	// file is nil without Config.Replay or once that has failed, and recent without Config.KeepRecent.
	file   *demos.DemoWriter
	recent *recent
	// speed is the last that was recorded.
	speed   uint16
	message []byte
}

// startRecording follows the host's start.
func (c *client) startRecording(tick uint64) {
	r := &c.recorder
	if c.config.Replay != nil {
		r.file = demos.NewDemoWriter(c.config.Replay, c.world, c.config.GameVersion)
		c.addOpening(r.file, tick)
	}
	if c.config.KeepRecent > 0 {
		r.recent = newRecent(c, tick)
	}
}

// addOpening adds the messages that a demo begins with. Its start lacks the connection's seed.
func (c *client) addOpening(to *demos.DemoWriter, tick uint64) {
	to.Add(append(peer.Numbers(nil, kindDemo, uint64(c.peer.Seat)), protocol...))
	to.Add(startMessage(nil, c.normalInterval, *c.sync.Seats(), tick, 0))
}

func startMessage(b []byte, interval uint64, seats syncdata.Seats, tick, seed uint64) []byte {
	return peer.Numbers(b, kindStart, interval, seats.Taken, seats.Absent, tick, seed)
}

// record takes a message that the client has accepted, without its seal.
func (c *client) record(message []byte) {
	r := &c.recorder
	if r.file == nil && r.recent == nil || message[0] == kindStart || message[0] == kindEnd {
		return
	}
	if r.speed != c.peer.Pace.Speed {
		r.speed = c.peer.Pace.Speed
		r.message = peer.Numbers(r.message, kindSpeed, uint64(r.speed))
		r.add(r.message, c.newestStamp)
	}
	r.add(message, c.newestStamp)
}

func (r *recorder) add(message []byte, stamp uint64) {
	if r.file != nil {
		r.file.Add(message)
	}
	if r.recent != nil {
		r.recent.add(message, stamp)
	}
}

// flushRecording ends an update. A failed write does not end the match.
func (c *client) flushRecording() {
	r := &c.recorder
	if r.recent != nil {
		kept := math.Ceil(c.session.ticks(c.config.KeepRecent) + c.session.delayAt(c.interval))
		r.recent.dropBefore(c.newestStamp - min(c.newestStamp, uint64(kept)))
	}
	if r.file == nil {
		return
	}
	if err := r.file.Flush(); err != nil {
		r.file = nil
		c.peer.Tell(session.Event{Kind: session.RecordingFailed, Tick: c.tick, Seat: c.peer.Seat, Reason: err.Error()})
	}
}
