package strategy

import (
	"slices"

	"github.com/ecsgen/ecsgen/examples/strategy/game"
)

// A command is whatever a player chose to send, so these systems check it all.

func (rules) Enlist(s game.EnlistSystem) {
	reserves := &s.Match().Reserves
	for seat, order := range s.RecruitCommands() {
		if seat >= game.Players || int32(order.Count) > reserves[seat] || !slices.Contains(s.Roster(), order.Kind) {
			continue
		}
		reserves[seat] -= int32(order.Count)
		for _, e := range s.SpawnBatch(order.Kind, int(order.Count)) {
			at := s.Homes()[seat].Centre()
			at.X += s.Random().Range(-0.4, 0.4)
			s.SetTransformPosition(e, at)
			s.SetOwnerSeat(e, uint8(seat))
		}
	}
}

func (rules) Fortify(s game.FortifySystem) {
	for seat, order := range s.BuildCommands() {
		if order.At.OnMap() && sees(s.Visible(), uint8(seat), order.At) {
			s.Walls()[order.At.Index()] = true
			s.Paths().Reset()
		}
	}
}

func (rules) Direct(s game.DirectSystem) {
	for seat, order := range s.MoveCommands() {
		for _, e := range order.Units.Slice() {
			if owner, ok := s.OwnerSeat(e); ok && owner == uint8(seat) && order.To.OnMap() {
				s.SetGoalCell(e, order.To)
				s.SetGoalOn(e, true)
			}
		}
	}
}
