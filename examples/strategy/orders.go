package strategy

import (
	"slices"

	"github.com/ecsgen/ecsgen/examples/strategy/game"
	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// Settle puts up the first barracks.
func (rules) Settle(s game.SettleSystem) {
	for i, home := range s.Homes() {
		e := s.Spawn(game.BarracksTemplate)
		s.SetTransformPosition(e, home)
		s.SetOwnerSeat(e, uint8(i%game.Players))
	}
}

// A command is whatever a player chose to send, so the systems below check it all.

func (rules) Enlist(s game.EnlistSystem) {
	reserves := &s.Match().Reserves
	for seat, order := range s.RecruitCommands() {
		if owner, _ := s.OwnerSeat(order.Barracks); !s.HasRecruiter(order.Barracks) || owner != uint8(seat) || !slices.Contains(s.Roster(), order.Kind) {
			continue
		}
		room := int32(game.SquadSize)
		for range s.Members(order.Barracks) {
			room--
		}
		count := min(int32(order.Count), room, reserves[seat])
		reserves[seat] -= count
		home, _ := s.TransformPosition(order.Barracks)
		for _, e := range s.SpawnBatch(order.Kind, int(count)) {
			s.SetTransformPosition(e, home.Add(detmath.Vec3{X: s.Random().Range(-6, 6), Y: s.Random().Range(-6, 6)}))
			s.SetOwnerSeat(e, uint8(seat))
			s.SetSquadBarracks(e, order.Barracks)
		}
	}
}

// Fortify builds on open ground that the player sees.
func (rules) Fortify(s game.FortifySystem) {
	grid, reserves := s.Grid(), &s.Match().Reserves
	for seat, order := range s.BuildCommands() {
		at := detmath.Vec3{X: order.At.X, Y: order.At.Y}
		cell := nd.CellIndex(grid, nd.CellAt(grid, nd.OnPlane(grid.Up, at)))
		open := cell >= 0 && s.Cells()[cell].Clearance > 0
		if seat >= game.Players || !open || s.Visible()[game.FogIndex(game.FogSide(grid), at)]>>seat&1 == 0 ||
			reserves[seat] == 0 || !slices.Contains(s.Plans(), order.Kind) {
			continue
		}
		reserves[seat]--
		e := s.Spawn(order.Kind)
		s.SetTransformPosition(e, at)
		s.SetOwnerSeat(e, uint8(seat))
	}
}

func (rules) Direct(s game.DirectSystem) {
	for seat, order := range s.MoveCommands() {
		for _, e := range order.Units.Slice() {
			if owner, ok := s.OwnerSeat(e); ok && owner == uint8(seat) {
				s.SetMarchTo(e, order.To)
				s.SetMarchOn(e, true)
			}
		}
	}
}
