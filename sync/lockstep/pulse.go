package lockstep

import (
	"bytes"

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
		s.peer.ReturnPulses(wire)
		return
	}
	if s.pulses == nil {
		s.pulses = timeline.NewWindow(2*s.window(), schema.Input.Type.MaxWire)
	}
	s.pulses.Put(tick, wire)
}

// checkPulses has the pulses given again if a tick was sealed without this connection's input. It
// may have that of an earlier connection, whose pulses are other presses.
func (s *Session) checkPulses(tick uint64, frame *ecs.Frame) {
	given, ok := s.pulses.Get(tick)
	if sealed, _ := frame.Input(s.peer.Seat); ok && !bytes.Equal(given, sealed) {
		s.peer.ReturnPulses(given)
	}
}
