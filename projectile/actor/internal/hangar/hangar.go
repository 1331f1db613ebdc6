// Package hangar is a small game for the tests and examples of package actor.
package hangar

import "hash/crc32"

//go:generate go run ../../../../cmd/ecsgen generate schema.yaml

// Rules are the game's systems.
type Rules struct{}

// Count keeps the tally.
func (Rules) Count(s CountSystem) {
	tally := s.Tally()
	for seat, input := range s.Inputs() {
		tally.Seats[input.Connection] |= 1 << seat
		if input.Jump {
			tally.Jumps[input.Connection]++
		}
	}
	for seat, say := range s.SayCommands() {
		tally.Seats[say.Connection] |= 1 << seat
		tally.Said[say.Connection]++
		tally.Digest[say.Connection] = crc32.Update(tally.Digest[say.Connection], crc32.IEEETable, say.Text.Slice())
	}
}

// Spring arms the traps.
func (Rules) Spring(s SpringSystem) {
	input, _ := s.Input(1)
	for r := range s.Rows() {
		if r.SetShieldHeld(min(r.ShieldHeld()+1, 5)); !input.Hold {
			r.SetShieldHeld(0)
		}
		r.SetColliderLayers(uint32(r.ShieldHeld() / 5))
	}
}
