// Package game is a compatibility fixture, which never changes once it is recorded. See docs/compatibility.md.
package game

// Scratch is the schema's resource.
type Scratch struct{ Hits int }

// Reset empties it.
func (s *Scratch) Reset() { s.Hits = 0 }

type rules struct{}

func (rules) Control(s ControlSystem) {
	s.EmitPing()
	s.Tally().Joined += uint8(len(s.SeatChangedEvents()))
	if s.Tick() == 0 {
		s.Tally().Roll = s.Random().Uint64()
	}
	for r := range s.Rows() {
		for seat, input := range s.Inputs() {
			if uint8(seat) != r.PilotSeat() {
				continue
			}
			at := r.TransformPosition()
			at.X += input.Move.X
			r.SetTransformPosition(at)
			if input.Held.Has(ButtonsJump) {
				r.SetPilotJumps(r.PilotJumps() + 1)
			}
		}
	}
	for _, build := range s.BuildCommands() {
		s.Tiles()[build.Tile] = s.Costs()[build.Tile]
		s.SpawnMover(Mover{Position: Position{Y: float64(build.Tile)}})
	}
}

func (rules) Stoke(s StokeSystem) {
	if input, _ := s.Input(0); input.Kick {
		s.Hearth().Kicks++
	}
	if s.Pressed(0).Held.Has(ButtonsFire) {
		s.Hearth().Presses++
	}
}

// Movers that stand at crowdX freeze by chance.
const crowdX = -1000

func (rules) Freeze(s FreezeSystem) {
	for c := range s.Chunks() {
		for i, x := range c.Position().X() {
			if x >= 11 || x == crowdX && s.Random().IntN(16) == 0 {
				s.AddFrozen(c.Entities()[i])
			}
		}
	}
}

func (rules) Listen(s ListenSystem) {
	s.Tally().Pings += uint8(len(s.PingEvents()))
	s.Tally().Newcomers += uint8(s.Count())
}

func (rules) Hurt(s HurtSystem) {
	for _, hit := range s.HitEvents() {
		if health, ok := s.HealthCurrent(hit.Victim); ok && hit.Damage == 9 {
			s.SetHealthCurrent(hit.Victim, health-9)
			s.Scratch().Hits++
		}
	}
}

func (rules) Bury(s BurySystem) {
	for r := range s.Rows() {
		if r.HealthCurrent() <= 0 {
			s.EmitFell(Fell{Who: r.Entity(), Side: r.HealthSide()})
			s.Despawn(r.Entity())
		}
	}
}

func (rules) Mourn(s MournSystem) {
	for _, health := range s.RemovedHealth() {
		s.Tally().LastHealth = health.Current
	}
}
