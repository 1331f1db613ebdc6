package browsertest

import (
	"errors"
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/derby"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A request asks the page to call a function. Each function reads the fields that it needs.
type request struct {
	Call   string
	Client int

	URL, Fingerprint, Fallback string
	FallbackDelay, IdleTimeout time.Duration

	Peer     transport.Peer
	Delivery transport.Delivery
	Payload  []byte
	Repeat   int // further times to send
	Reason   string
}

type response struct {
	Error    string
	Client   int
	Event    transport.Event
	FellBack bool
	Result   result
}

// result is how a match ended for one peer.
type result struct {
	Tick, Checksum uint64
	Steered        uint64 // the seats whose own input reached a tick
}

const (
	players = 2
	endTick = 45
)

// play runs one peer of a match to its end. start is lockstep.Host or lockstep.Join.
func play(start func(*ecs.Schedule, transport.Transport, lockstep.Config) (*lockstep.Session, error), link transport.Transport) (r result, err error) {
	config := lockstep.Config{
		Config: session.Config{
			Players:   players,
			Dedicated: true,
			Input: session.Sample(func(seat ecs.Seat, tick uint64) derby.Input {
				random := detmath.Stream(1, tick, uint64(seat))
				return derby.Input{Steer: random.Range(-1, 1), Held: derby.Pedals(random.IntN(4))}
			}),
		},
		InputDelay: 2,
		Rollback:   8,
		EndTick:    endTick,
		OnConfirm: func(tick uint64, frame *ecs.Frame, after *ecs.World) {
			r = result{tick, after.Checksum(), r.Steered | frame.Seats()&^frame.StandIns()}
		},
	}
	s, err := start(derby.NewSchedule(derby.NewWorld(), derby.Rules{}), link, config)
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if !s.Authority() {
		err = session.Send(s, derby.Enter{})
	}
	for deadline := time.Now().Add(time.Minute); err == nil && s.State() != session.Ended; time.Sleep(4 * time.Millisecond) {
		if err = s.Update(time.Now()); time.Now().After(deadline) {
			err = fmt.Errorf("the match is still %v", s.State())
		}
	}
	return r, err
}
