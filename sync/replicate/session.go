package replicate

import (
	"log/slog"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// controls is an alias so that the embedded field is not exported.
type controls = peer.Controls

var _ session.Session = (*Session)(nil)

// A Session is one peer of a match, with all the methods of a [session.Session]. Use it from one goroutine at a time.
type Session struct {
	controls

	peer   *peer.Peer
	world  *ecs.World
	config Config
	codec  *codec
	// One of these is nil.
	host   *host
	client *client

	stats session.Stats
	rate  uint64
	// Scratch memory.
	buffer []byte
}

// Host installs the session that simulates a match. Between updates the game may change
// its world. The session closes the transport when it is closed.
func Host(schedule *ecs.Schedule, t transport.Transport, c Config) (*Session, error) {
	s, err := newSession(schedule, c, !c.Dedicated)
	if err != nil {
		return nil, err
	}
	s.host = newHost(s)
	s.host.secret = newSecret(t)
	if err := s.peer.Listen(t, s.host); err != nil {
		return nil, err
	}
	s.host.core = s.peer.Host
	s.claim(t)
	return s, nil
}

// Join installs a client's session. When the match starts, it despawns each entity of its
// world that has a marked fragment; the host's take their place. The session closes the
// transport when it is closed.
func Join(schedule *ecs.Schedule, t transport.Transport, c Config) (*Session, error) {
	s, err := newSession(schedule, c, !c.Spectate)
	if err != nil {
		return nil, err
	}
	s.client = newClient(s)
	if err := s.peer.Dial(t, s.client, transport.MaxReliable); err != nil {
		return nil, err
	}
	s.client.core = s.peer.Client
	s.claim(t)
	return s, nil
}

func newSession(schedule *ecs.Schedule, c Config, plays bool) (*Session, error) {
	p, err := peer.New(schedule, c.Config, peer.Options{Name: "replicate", Protocol: protocol, Plays: plays, Unready: c.Unready})
	if err != nil {
		return nil, err
	}
	c.Config = p.Config
	if err := c.complete(p.World); err != nil {
		return nil, err
	}
	return &Session{controls: peer.NewControls(p), peer: p, world: p.World, config: c, codec: newCodec(p.World, p.World.TickRate()), rate: uint64(p.World.TickRate())}, nil
}

func (s *Session) claim(t transport.Transport) {
	s.peer.Claim(s, t, "state sync", func(t session.Stats) []slog.Attr {
		return []slog.Attr{
			slog.Uint64("values clamped", t.Clamped), slog.Uint64("entities deferred", t.Deferred),
			slog.Uint64("datagrams damaged", t.Damaged), slog.Uint64("datagrams late", t.Late),
			slog.Uint64("inputs lost", t.LostInputs), slog.Uint64("stand-ins", t.StandIns), slog.Int("least budget, bytes a second", t.Budget),
		}
	})
}

// Update receives and sends, and never waits. A host runs the ticks that are due at now.
// A client writes into its world what is to be seen at now, so call it just before drawing.
//
// After an error that ends the session, State is Ended and Update keeps returning that
// error. The only other error is a sample that doesn't fit the schema, such as a NaN: it
// is not used, and the next update samples again.
func (s *Session) Update(now time.Time) error {
	p := s.peer
	before := p.Now
	switch p.BeginUpdate(now); {
	case p.Err != nil:
	case s.host != nil:
		s.host.update()
	default:
		s.client.update(float64(p.Clock.TicksIn(p.Now.Sub(before))) / float64(peer.WholeTick))
		s.client.flushRecording()
	}
	return p.EndUpdate()
}

// due returns how many ticks to run in this update, after those before next.
func (s *Session) due(next uint64) int {
	p := s.peer
	p.Clock.Due = max(min(p.Clock.Due, next+p.MostOwed()), next)
	return min(int(p.Clock.Due-next), p.CatchUp())
}

// fraction returns how far time is from the tick before next to that one.
func (s *Session) fraction(next uint64) float64 {
	if p := s.peer; next == p.Clock.Due && !p.Paused {
		return p.Clock.Fraction()
	}
	return 1
}
