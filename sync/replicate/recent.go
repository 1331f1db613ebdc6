package replicate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	demos "github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/internal/fifo"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
)

// recent keeps the last few seconds of a client's messages. Those are coded against earlier ones, so
// each that it drops goes to a trailing client, whose state is where a demo of the rest starts.
type recent struct {
	entries  fifo.Queue[recentEntry]
	messages fifo.Queue[byte]
	trailing *client
	// err is why the trailing client refused a message.
	err error
}

type recentEntry struct {
	// stamp is the newest that had arrived.
	stamp uint64
	size  int
}

// maxRecentBytes bounds the messages that are kept, however long Config.KeepRecent is.
const maxRecentBytes = 32 << 20

func newRecent(c *client, tick uint64) *recent {
	trailing := newViewer(c.world.Clone(), Config{ExtrapolationLimit: c.config.ExtrapolationLimit}, c.session.rate)
	trailing.peer.Seat = c.peer.Seat
	return &recent{trailing: trailing, err: trailing.takeRecorded(startMessage(nil, c.normalInterval, *c.sync.Seats(), tick, 0))}
}

func (r *recent) add(message []byte, stamp uint64) {
	for r.messages.Len()+len(message) > maxRecentBytes {
		r.dropOldest()
	}
	r.entries.Push(recentEntry{stamp, len(message)})
	r.messages.Push(message...)
}

func (r *recent) dropBefore(stamp uint64) {
	for r.entries.Len() > 0 && r.entries.Front().stamp < stamp {
		r.dropOldest()
	}
}

func (r *recent) dropOldest() {
	t, message := r.trailing, r.messages.Take(r.entries.Take(1)[0].size)
	if r.err == nil {
		r.err = t.takeRecorded(message)
	}
	// Nobody draws it, but showing is what frees its old samples and events.
	if float64(t.newestStamp) >= t.playback.time+float64(8*t.interval) {
		t.showUnheard(float64(t.newestStamp))
	}
}

// WriteRecent writes a demo of the last Config.KeepRecent that a client has shown, and of what it
// has received and is about to show. It also works once the session has ended.
func (s *Session) WriteRecent(out io.Writer) error {
	switch {
	case s.client == nil:
		return errors.New("replicate: only a client keeps what it saw: record the host with Config.Replay")
	case s.config.KeepRecent == 0:
		return errors.New("replicate: nothing was kept: set Config.KeepRecent")
	case s.client.newestStamp == 0:
		return errors.New("replicate: nothing was kept: the client has yet to get an update")
	}
	r := s.client.recorder.recent
	if r.err != nil {
		return fmt.Errorf("replicate: what was kept cannot be played: %w", r.err)
	}
	demo := demos.NewDemoWriter(out, s.world, s.config.GameVersion)
	r.trailing.addState(demo)
	messages := r.messages.All()
	for _, e := range r.entries.All() {
		demo.Add(messages[:e.size])
		messages = messages[e.size:]
	}
	return demo.Flush()
}

// PlayRecent returns a player of what [Session.WriteRecent] would write, as for a kill-cam. It plays
// in another world than the session's, while the match goes on.
func (s *Session) PlayRecent(w *ecs.World) (*Player, error) {
	if w == s.world {
		return nil, errors.New("replicate: the match is using that world: make a second one with NewWorld")
	}
	var file bytes.Buffer
	if err := s.WriteRecent(&file); err != nil {
		return nil, err
	}
	demo, err := demos.OpenDemo(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		return nil, err
	}
	return NewPlayer(demo, w)
}

// addState adds the messages that bring a new client to where c is.
func (c *client) addState(demo *demos.DemoWriter) {
	c.showUnheard(float64(c.newestStamp))
	c.addOpening(demo, c.tick)
	demo.Add(peer.Numbers(nil, kindSpeed, uint64(c.peer.Pace.Speed)))
	c.addSamples(demo)
	c.addBuffers(demo)
	c.addActors(demo)
	if c.newestStamp > 0 {
		demo.Add(stateHeader{number: c.newest, updateTime: c.updates.newest()}.encode(nil))
	}
}

// addSamples adds every sample, since a later message may be coded against any.
func (c *client) addSamples(demo *demos.DemoWriter) {
	type filed struct {
		stamp uint64
		record
	}
	var all []filed
	for r := range c.mirror.replicas.all {
		for _, s := range r.samples {
			how := manner{gone: s.gone, still: s.still, owned: s.owned, carrier: s.carrier}
			all = append(all, filed{s.stamp, record{id: r.id, manner: how, template: r.template, state: s.state}})
		}
	}
	slices.SortFunc(all, func(a, b filed) int { return cmp.Or(cmp.Compare(a.stamp, b.stamp), cmp.Compare(a.id, b.id)) })
	k := newCodec(c.world, int(c.session.rate)) // c's own has read, and so cannot write
	for len(all) > 0 {
		var l listing
		count := 0
		for k.stream.Write(); count < len(all) && all[count].stamp == all[0].stamp && k.stream.Len() < 8*actorBytes; count++ {
			k.writeWhole(&l, &all[count].record)
		}
		demo.Add(append(peer.Numbers(nil, kindNamed, all[0].stamp, 0, uint64(count)), k.stream.Bytes()...))
		all = all[count:]
	}
}
