package replicate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
)

func rounded(v float32, limit, steps float64) float32 {
	return float32(math.Floor(min(max(float64(v), -limit), limit)*steps+0.5) / steps)
}

// describe spells out an entity. Given a client, it spells what that should have of it by the schema's marks.
func (m *match) describe(w *field.World, e ecs.Entity, p *node) string {
	transform, placed := w.Core.Transform(e)
	body, hasBody := w.Body(e)
	health, hasHealth := w.Health(e)
	purse, hasPurse := w.Purse(e)
	route, hasRoute := w.Route(e)
	parent, hasParent := w.Core.ParentEntity(e)
	offset, attached := w.Core.LocalTransform(e)
	essay, _ := w.Essay(e)
	seat, piloted := w.PilotSeat(e)
	turn := math.Mod(math.Floor((float64(body.Yaw)+math.Pi)/(2*math.Pi)*1024+0.5)+1024*1024, 1024)
	if p != nil {
		ref := func(target ecs.Entity) ecs.Entity {
			if m.sees(p, target) {
				return m.copyOf(p, target)
			}
			return ecs.Entity{}
		}
		at := &transform.Position
		at.X, at.Y = rounded(at.X, 4096, 512), rounded(at.Y, 4096, 512)
		if x := offset.Position.X; attached {
			offset = core.DefaultLocalTransform()
			offset.Position.X = rounded(x, 64, 16)
		}
		health.Current, health.Secret, body.Speed, parent = min(max(health.Current, -10), 1000), 0, 0, ref(parent)
		if !piloted || ecs.Seat(seat) != p.peer.Seat {
			health.Armor, purse, hasPurse = 0, field.Purse{}, false
		}
		route.Note.Set("")
		for i, stop := range route.Stops.Slice() {
			route.Stops.Set(i, field.Stop{At: detmath.Vec2{X: rounded(stop.At.X, 100, 4)}, Host: ref(stop.Host)})
		}
	}
	return fmt.Sprintln(placed, transform, hasBody, turn, body.Speed, hasHealth, health, hasPurse, purse, hasRoute, route, hasParent, parent,
		attached, offset, essay.Words.Slice(), piloted, seat, value(w.SkinColor(e)), w.HasFrozen(e), w.HasStunned(e), w.StunnedOn(e))
}

// agree checks that each client has the host's quantized, visible state, and nothing else.
func (m *match) agree(clients ...*node) {
	m.Helper()
	for _, p := range clients {
		seen := 0
		for e := range m.w.Entities(nil) {
			local := m.copyOf(p, e)
			if m.sees(p, e) == local.IsZero() {
				m.Fatalf("%v: entity %v is visible: %t, but has the copy %v", p.peer.Seat, e, m.sees(p, e), local)
			}
			if local.IsZero() {
				continue
			}
			seen++
			if got, want := m.describe(p.w, local, nil), m.describe(m.w, e, p); got != want {
				m.Fatalf("%v: entity %v is\n%swant\n%s", p.peer.Seat, e, got, want)
			}
		}
		score, turn := *m.w.Score(), *m.w.Turn()
		if score.Leader = m.copyOf(p, score.Leader); ecs.Seat(turn.Seat) != p.peer.Seat {
			turn = field.Turn{}
		}
		if p.w.Len() != seen || *p.w.Score() != score || *p.w.Turn() != turn {
			m.Fatalf("%v has %d entities, %v and %v; want %d, %v and %v", p.peer.Seat, p.w.Len(), *p.w.Score(), *p.w.Turn(), seen, score, turn)
		}
		if err := p.w.Dynamic().Verify(); err != nil || p.Stats().Damaged+m.host.Stats().Damaged > 0 {
			m.Fatal(err, p.Stats(), m.host.Stats())
		}
	}
}

// meddle makes one random change to the host's world.
func (m *match) meddle(r *rand.Rand) {
	w, all := m.w, slices.Collect(m.w.Entities(nil))
	coordinate := func() float32 { return r.Float32()*120 - 60 }
	if len(all) < 40 {
		m.spawn([]ecs.TemplateID{field.WalkerTemplate, field.UnitTemplate, field.VeteranTemplate, field.HeroTemplate}[r.IntN(4)], coordinate(), coordinate())
		return
	}
	e, other := all[r.IntN(len(all))], all[r.IntN(len(all))]
	switch r.IntN(16) {
	case 0:
		w.Despawn(e)
	case 1:
		m.place(e, coordinate(), coordinate())
	case 2:
		w.SetBody(e, field.Body{Yaw: coordinate(), Speed: 3})
	case 3:
		w.AddHealth(e, field.Health{Current: r.Int32N(1500) - 100, Armor: uint16(r.Uint32()), Mood: field.Mood(r.IntN(3)), Secret: r.Uint64()})
	case 4:
		w.AddPurse(e, field.Purse{Coins: int64(r.Uint64()), Debt: r.NormFloat64()})
	case 5:
		w.AddPilot(e, field.Pilot{Seat: uint8(r.IntN(4))})
	case 6:
		var route field.Route
		route.Note.Set("secret")
		route.Name.Set([]string{"", "patrol", "巡逻"}[r.IntN(3)])
		for range r.IntN(4) {
			route.Stops.Append(field.Stop{At: detmath.Vec2{X: 2 * coordinate()}, Host: all[r.IntN(len(all))]})
		}
		w.AddRoute(e, route)
	case 7:
		w.Core.AddParent(e, core.Parent{Entity: other})
	case 8:
		w.SetStunnedOn(e, r.IntN(2) == 0)
		w.AddFrozen(other)
	case 9:
		[]func(ecs.Entity) bool{w.RemoveFrozen, w.RemoveHealth, w.RemovePilot, w.RemoveRoute, w.RemoveStunned, w.RemoveEssay, w.Core.RemoveParent, w.Core.RemoveTransform}[r.IntN(8)](e)
	case 10:
		*w.Score(), *w.Turn() = field.Score{Points: r.Int32(), Leader: e}, field.Turn{Seat: uint8(r.IntN(3)), Card: uint16(r.Uint32())}
	case 11:
		offset := core.DefaultLocalTransform()
		offset.Position.X = 2 * coordinate()
		w.Core.AddLocalTransform(e, offset)
	case 12:
		var essay field.Essay
		for range r.IntN(200) * (r.IntN(5) / 4) { // some are too large for a datagram
			essay.Words.Append(r.Uint64())
		}
		w.AddEssay(e, essay)
	default:
		at := position(w, e)
		m.place(e, at.X+coordinate()/30, at.Y+coordinate()/30)
	}
}

func TestReplicasEqualTheQuantizedVisibleStateOnceChangesStop(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			var m *match
			config := Config{ViewRadius: float32(30 * min(seed%4, 1)), BytesPerSecond: []int{0, 0, 6000}[seed%3]}
			if seed%2 == 1 {
				config.Visible = func(seat ecs.Seat, e ecs.Entity) bool { return !m.w.HasFrozen(e) || seat == 1 }
			}
			m = newMatch(t, seed, awful, config)
			r := rand.New(rand.NewPCG(seed, 1))
			meddle := func() {
				for range 4 {
					m.meddle(r)
				}
			}
			m.each = meddle
			for _, c := range []Config{{}, {Config: session.Config{Spectate: true}}, {}} {
				m.join(c)
				m.each = meddle
				m.run(150)
				m.each = nil
				m.run(300)
				m.agree(m.clients...)
			}
		})
	}
}
