package shooter

import (
	"bytes"
	"math"
	"testing"

	"github.com/ecsgen/ecsgen/examples/shooter/game"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/replay"
	"github.com/ecsgen/ecsgen/sync/session"
)

func TestTheHostsReplayVerifiesThroughAPauseAndAReconnect(t *testing.T) {
	var file bytes.Buffer
	m := newMatch(t, setup{players: 3, seed: 2, link: distant, replay: &file})
	lagged := 0
	for frame := range 500 {
		switch frame {
		case 100, 160:
			m.must(m.host.SetPaused(frame == 100))
		case 130, 300:
			p := m.players[frame%3]
			w, schedule := New()
			back, err := StateSync.Join(schedule, m.net.Dial(), session.Config{
				Token: p.Token(), Input: session.Sample(func(ecs.Seat, uint64) game.Input { return p.input }),
			})
			m.must(err)
			p.w, p.Session = w, back
		case 400:
			m.onTick = func(f *ecs.Frame) {
				for seat := range ecs.Seat(3) {
					lagged += count(f.Moment(seat).Lag() > 10 && f.Moment(seat).Lag() < 25 && f.RandomKey(seat) != 0)
				}
			}
		}
		for _, p := range m.players {
			p.hunt(frame)
		}
		m.run(1)
	}
	if lagged < 280 {
		t.Errorf("%d of the last 300 inputs have their lag and a key", lagged)
	}
	m.must(m.host.Close())
	recorded, err := record.OpenReplay(bytes.NewReader(file.Bytes()), int64(file.Len()))
	m.must(err)
	_, schedule := New()
	m.must(replay.Verify(recorded, schedule, ""))
}

func TestNoInputOutrunsAFighterOrBreaksTheArena(t *testing.T) {
	for _, x := range []float32{math.MaxFloat32, 1e19, 1000, 1e-30} {
		for weapon := range game.Weapon(len(weapons)) {
			d := newDuel(t)
			d.inputs[0] = game.Input{Move: vec{X: x, Y: -x, Z: x}, Aim: vec{X: x, Y: x, Z: -x}, Weapon: weapon, Fire: true}
			before := value(d.Core.TransformPosition(d.shooter))
			d.run(30)
			if moved := value(d.Core.TransformPosition(d.shooter)).Distance(before); !(moved <= 4) {
				t.Errorf("with %v a fighter runs %v m in half a second", x, moved)
			}
			for r := range d.Shots().Rows() {
				if !detmath.IsFinite(r.TransformPosition().Length()) {
					t.Errorf("with %v a %v is at %v", x, weapon, r.TransformPosition())
				}
			}
		}
	}
}

func TestOneDeathIsOneFrag(t *testing.T) {
	d := newDuel(t)
	d.SetHealthCurrent(d.runner, 1)
	d.SetOwnerSeat(d.rocket(d.eye, d.seen), 0)
	d.inputs[0] = game.Input{Aim: d.seen, Fire: true}
	if d.run(3); d.Board().Frags[0] != 1 {
		t.Errorf("a bullet, a rocket and its blast make %d frags", d.Board().Frags[0])
	}
}
