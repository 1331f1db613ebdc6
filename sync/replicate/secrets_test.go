package replicate

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// A sight is what a seat might see at a tick. The value says whether it owned the entity.
type sight map[NetworkID]bool

type sighting struct {
	seat ecs.Seat
	tick uint64
}

func (m *match) sightOf(p *node) sight {
	s := sight{}
	for e := range m.w.Entities(nil) {
		if seat, ok := m.w.PilotSeat(e); m.sees(p, e) {
			s[m.host.NetworkID(e)] = ok && ecs.Seat(seat) == p.peer.Seat
		}
	}
	return s
}

// audit checks all that a client has decoded, shown or not, against what it might see then.
func (m *match) audit(p *node, sights map[sighting]sight) {
	for r := range p.client.mirror.replicas.all {
		s := r.newest()
		allowed, known := sights[sighting{p.peer.Seat, s.stamp}]
		if !known || s.gone {
			continue
		}
		owned, visible := allowed[r.id]
		for at := 0; at < len(s.state); {
			piece, lanes, end := p.codec.next(s.state, at)
			if at = end; piece.Class == desc.ClassFragment && (!visible || piece.Private && !owned) {
				m.Fatalf("%v was sent %s of %d at tick %d", p.peer.Seat, piece.Record.Name, r.id, s.stamp)
			}
			for _, i := range piece.refs {
				if _, ok := allowed[NetworkID(lanes[i])]; !ok && lanes[i] != 0 {
					m.Fatalf("%v was sent the ID %d at tick %d", p.peer.Seat, lanes[i], s.stamp)
				}
			}
		}
	}
}

func TestNoSecretIsSentAcrossRestoresReconnectsAndTinyBudgets(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			var m *match
			m = newMatch(t, seed, awful, Config{
				ViewRadius: 30, BytesPerSecond: []int{0, 1280, 6000}[seed%3], UpdateRate: []int{20, 10}[seed%2],
				Visible: func(seat ecs.Seat, e ecs.Entity) bool { return !m.w.HasFrozen(e) || seat == 1 },
			})
			players := []*node{m.join(Config{}), m.join(Config{})}
			r, sights, saved := rand.New(rand.NewPCG(seed, 2)), map[sighting]sight{}, field.NewWorld()
			for frame := range 400 {
				for range 4 {
					m.meddle(r)
				}
				switch i := r.IntN(2); r.IntN(100) {
				case 0:
					saved.CopyFrom(m.w)
				case 1:
					m.w.CopyFrom(saved)
				case 2, 3, 4:
					players[i].input.Move.X = float32(r.IntN(3) - 1)
				case 5:
					players[i].frozen = !players[i].frozen
				}
				if old := players[0]; frame == 200 {
					old.link.Vanish()
					old.frozen = true
					players[0] = m.joinIn(old.w, Config{Config: session.Config{Token: old.Token()}})
				}
				m.run(1)
				for _, p := range players {
					if h := m.host.host; h.sent.stamp == h.stamp {
						sights[sighting{p.peer.Seat, h.stamp}] = m.sightOf(p)
					}
					m.audit(p, sights)
				}
			}
			for _, p := range players {
				p.input, p.frozen = field.Input{}, false
			}
			m.run(1200)
			m.agree(players...)
		})
	}
}

// A world's seed is 0 unless the game sets one, so whatever follows from it alone is known to every client.
func TestAClientsRandomKeysDoNotFollowFromTheWorldsSeed(t *testing.T) {
	seedOver := func(wrap func(transport.Transport) transport.Transport) uint64 {
		m := &match{TB: t, net: simnet.New(1, steady), w: field.NewWorld()}
		var err error
		m.host, err = Host(field.NewSchedule(m.w, field.Rules{}), wrap(m.net.Host()), Config{Config: session.Config{Dedicated: true}})
		m.must(err)
		return m.join(Config{}).client.prediction.seed
	}
	other := func(link transport.Transport) transport.Transport { return &tap{Transport: link} }
	if seed := seedOver(other); seed == seedOver(other) {
		t.Errorf("two hosts gave their first client the seed %d", seed)
	}
	simulated := func(link transport.Transport) transport.Transport { return link }
	if seed := seedOver(simulated); seed != seedOver(simulated) {
		t.Error("a run on simnet does not repeat")
	}
}
