package shooter

import (
	"bytes"
	"testing"

	"github.com/ecsgen/ecsgen/examples/shooter/game"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/replay"
	"github.com/ecsgen/ecsgen/sync/session"
)

// hunt runs at the nearest other fighter that a player sees, and fires.
func (p *player) hunt(frame int) {
	_, own := fighterOf(p.w, p.seat())
	nearest := vec{X: 1000}
	for r := range p.w.Fighters().Rows() {
		if at := r.TransformPosition(); ecs.Seat(r.OwnerSeat()) != p.seat() && at.Distance(own) < nearest.Distance(own) {
			nearest = at
		}
	}
	way := nearest.Sub(own).Normalize()
	p.input = game.Input{Move: way.Add(way.Cross(vec{Z: 0.5})), Aim: nearest, Weapon: game.Weapon(p.seat() % 3), Fire: frame%8 == 0, Jump: frame%100 == 0}
}

func TestTheSameSystemsPlayAMatchUnderEveryModel(t *testing.T) {
	for model, name := range map[Model]string{StateSync: "state sync", Lockstep: "lockstep", Rollback: "rollback"} {
		t.Run(name, func(t *testing.T) {
			var file bytes.Buffer
			m := newMatch(t, setup{model: model, players: 3, seed: 1, link: distant, replay: &file})
			lagged, fighters, told := false, map[ecs.Entity]bool{}, make([]int32, len(m.players))
			m.onTick = func(f *ecs.Frame) {
				lagged = lagged || f.Moment(0) != ecs.Moment{}
				for r := range m.w.Fighters().Rows() {
					fighters[r.Entity()] = true
				}
			}
			for frame := range 660 {
				if frame == 600 {
					m.must(m.host.End())
				}
				for i, p := range m.players {
					p.hunt(frame)
					for e := range session.Effects[game.Killed](p) {
						told[i] += int32(count(e.Status == session.Confirmed))
					}
				}
				m.run(1)
			}
			board := *m.w.Board()
			frags := board.Frags[0] + board.Frags[1] + board.Frags[2]
			if frags < 2 || len(fighters) < 4 || lagged != (model == StateSync) {
				t.Errorf("%d frags among %d fighters, and lag is %v", frags, len(fighters), lagged)
			}
			for i, p := range m.players {
				if p.State() != session.Ended || *p.w.Board() != board || told[i] != frags || model != StateSync && p.w.Checksum() != m.w.Checksum() {
					t.Errorf("player %d is %v with the frags %v, and was told of %d of %d", i, p.State(), p.w.Board().Frags[:3], told[i], frags)
				}
			}

			m.must(m.host.Close())
			recorded, err := record.OpenReplay(bytes.NewReader(file.Bytes()), int64(file.Len()))
			m.must(err)
			_, schedule := New()
			m.must(replay.Verify(recorded, schedule, ""))
		})
	}
}
