package lockstep

import (
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/timeline"
)

// trackPulses keeps the local player's input until its tick is sealed. The timeline's copy won't do:
// after a reconnect it may hold what the earlier connection gave.
func (s *Session) trackPulses(tick uint64, wire []byte) {
	schema := s.peer.World.Schema()
	if !schema.HasPulses() {
		return
	}
	if tick < s.line.Sealed() {
		s.peer.ReturnPulses(wire, nil)
		return
	}
	if s.pulses == nil {
		s.pulses = timeline.NewWindow(2*s.window(), schema.Input.Type.MaxWire)
	}
	s.pulses.Put(tick, wire)
}

// checkPulses has the pulses given again that a tick was sealed without.
func (s *Session) checkPulses(tick uint64, frame *ecs.Frame) {
	if given, ok := s.pulses.Get(tick); ok {
		sealed, _ := frame.Input(s.peer.Seat)
		s.peer.ReturnPulses(given, sealed)
	}
}
