package lockstep

import (
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/session"
)

// open begins the log at the rules' tick.
func (s *Session) open(rules messages.Start) {
	s.rules, s.given = rules, rules.Tick
	depth := int(rules.Rollback)
	if s.peer.Seat == session.NoSeat {
		depth = 0
	}
	// A client needs room for twice the host's lead, as its log is behind.
	s.line.Open(rules.Tick, depth, 2*s.window())
	s.checksums.Reset(rules.Tick)
	s.coder.reset(s.peer.World)
	s.peer.StartClock(rules.Tick)
}

// start runs the match from the state that the world is in.
func (s *Session) start() {
	s.adopt()
	s.peer.Start(s.line.Next())
}

// adopt takes the world's state as confirmed.
func (s *Session) adopt() {
	s.line.Adopt()
	s.checksums.Reset(s.line.Next())
	s.peer.RecordState()
}

func (s *Session) delay() uint64 { return uint64(s.peer.Pace.InputDelay) }

// window is how many unsealed ticks a player can have given input for.
func (s *Session) window() int { return int(s.rules.MaxInputDelay) + int(s.rules.Rollback) + 1 }

// unpredicted is how many ticks this peer stays behind those who predict: all of them, if it has no seat.
func (s *Session) unpredicted() uint64 { return uint64(s.rules.Rollback) - s.line.Depth() }

// unsealed returns the first tick that this peer has neither sealed nor run.
func (s *Session) unsealed() uint64 { return max(s.line.Next(), s.line.Sealed()) }

// horizon returns the first tick that is too early to give input for, or to seal.
// It moves with the ticks that have run, so a stall doesn't lengthen the delay. A
// dedicated host predicts nothing, but seals as if it did.
func (s *Session) horizon() uint64 {
	return min(min(s.peer.Clock.Due, s.line.Next()+1+s.unpredicted())+s.delay(), s.end())
}

func (s *Session) end() uint64 {
	if s.rules.EndTick == 0 {
		return s.cut
	}
	return min(s.rules.EndTick, s.cut)
}

// limit returns the first tick that may not run for now.
func (s *Session) limit() uint64 {
	switch p := s.peer; {
	case p.Err != nil:
		return 0
	case p.Pace.Paused:
		return min(p.Pace.PauseTick, s.end())
	default:
		return s.end()
	}
}

// drive gives input before each tick and after the last, so that a frame which
// arrives just in time costs no update.
func (s *Session) drive() {
	p, line := s.peer, s.line
	if tick := p.World.Tick(); tick != line.Next() {
		p.Fail(p.Errorf("the world is at tick %d, and its session at %d: only Update may step or restore it", tick, line.Next()))
		return
	}
	p.HoldForPause()
	p.Clock.Slowdown = int64(p.Pace.Slowdown)
	budget := p.CatchUp()
	for ran := 0; p.State == session.Running; ran++ {
		p.GiveCommands(s.given)
		s.giveInput()
		s.role.seal()
		s.resume()
		s.check(line.Reconcile(s.limit))
		if p.State != session.Running || ran == budget || line.Next() >= p.Clock.Due {
			break
		}
		if line.Next() >= min(line.Reach(line.Depth()), s.end()) {
			s.wait()
			break
		}
		if s.held = s.cut == peer.MaxTick && !p.MayStep(); s.held {
			p.Clock.Due = line.Next()
			break
		}
		s.fastForwarding = s.behind() > uint64(budget-ran)
		s.check(line.Step())
	}
	s.fastForwarding = s.behind() > uint64(budget)
	p.AnnouncePause(line.Next())
	span := uint64(s.config.History) * max(uint64(s.rules.ChecksumInterval), 1)
	line.Forget(max(s.role.unverified(), minus(line.Confirmed(), span+1)), int64(s.config.HistoryBytes))
}

// behind returns how many ticks are sealed and due, and have not run.
func (s *Session) behind() uint64 {
	return minus(min(s.peer.Clock.Due, s.role.sealed()), s.line.Next())
}

func (s *Session) check(err error) {
	if err != nil {
		s.peer.Fail(s.peer.Errorf("%w", err))
	}
}

// giveInput stays silent while this peer is behind the host's log, since any input makes
// the host wait for the next. Once it has caught up, it gives one even for a sealed tick.
func (s *Session) giveInput() {
	to, sealed := s.horizon(), s.role.sealed()
	if s.given >= to || to < sealed {
		return
	}
	for tick := max(s.given, min(sealed, to-1)); tick < to; tick++ {
		wire, ok := s.peer.Input(tick)
		if !ok {
			return
		}
		s.trackPulses(tick, wire)
		s.line.Learn(s.peer.Seat, tick, wire)
		s.role.input(tick, wire)
		s.given = tick + 1
	}
}

// confirm does all that follows when a tick has become final.
func (s *Session) confirm(tick uint64, frame *ecs.Frame, after *ecs.World) {
	var checksum uint64
	if s.buffer = s.buffer[:0]; s.compares(tick) {
		checksum = after.Checksum()
		s.buffer = blit.AppendUint64(s.buffer, checksum)
	}
	s.checksums.Append(s.buffer)
	s.peer.RecordTick(frame, after, checksum)
	if tick < s.told {
		return // it runs again after a recovery
	}
	s.told = tick + 1
	for c := range frame.Commands() {
		if change, ok := peer.SeatChange(c); ok {
			s.peer.TellSeat(tick, change)
		}
	}
	if s.config.OnConfirm != nil {
		s.config.OnConfirm(tick, frame, after)
	}
}

// compares reports whether the checksums after a tick are compared as the match goes. The last
// tick has a comparison of its own.
func (s *Session) compares(tick uint64) bool {
	interval := uint64(s.rules.ChecksumInterval)
	return interval != 0 && (tick+1)%interval == 0
}
