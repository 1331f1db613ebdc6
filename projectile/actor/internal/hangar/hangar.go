// Package hangar is a small game for the tests and examples of package actor.
package hangar

//go:generate go run ../../../../cmd/ecsgen generate schema.yaml

// Rules are the game's systems.
type Rules struct{}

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
