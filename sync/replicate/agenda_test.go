package replicate

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
)

// work counts entities: those that the host quantized, those that it looked at or considered
// for some client, and those that the clients' frames dealt with.
type work struct{ captured, visited, shown int }

// countWork runs frames until done.
func (m *match) countWork(done func(frames int) bool) (w work) {
	h := m.host.host
	captured, visited := h.registry.captures, h.interest.looks+h.sender.considered
	for frames := 0; !done(frames); frames++ {
		if frames > 5000 {
			m.Fatal("it takes too long")
		}
		m.run(1)
		for _, p := range m.clients {
			w.shown += len(p.client.mirror.awake)
		}
	}
	w.captured, w.visited = int(h.registry.captures-captured), int(h.interest.looks+h.sender.considered-visited)
	return w
}

func oneSecond(frames int) bool { return frames == 60 }

// forest spawns entities that stand still.
func (m *match) forest(n int) []ecs.Entity {
	r, trees := rand.New(rand.NewPCG(1, 2)), make([]ecs.Entity, n)
	for i := range trees {
		trees[i] = m.spawn(field.WalkerTemplate, r.Float32()*4000, r.Float32()*4000)
	}
	return trees
}

func TestAJoinIsLinearAndAnIdleClientCostsNothing(t *testing.T) {
	for _, n := range []int{4000, 40_000} {
		m := newMatch(t, 1, steady, Config{})
		m.forest(n)
		p := m.join(Config{})
		if w := m.countWork(func(int) bool { return p.w.Len() == n }); w.captured > 0 || w.visited > 15*n || w.shown > 15*n {
			t.Errorf("the rest of a join to %d entities takes %+v", n, w)
		}
		m.run(30)
		if w := m.countWork(oneSecond); w != (work{visited: 20}) { // the singletons, in each update
			t.Errorf("an idle second with %d entities takes %+v", n, w)
		}
	}
}

func TestAWriteCostsItsBlockOnceForAllClients(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	trees := m.forest(3000)
	clients := []*node{m.join(Config{}), m.join(Config{}), m.join(Config{Config: session.Config{Spectate: true}})}
	m.run(120)
	m.each = func() {
		m.place(trees[1000], float32(m.w.Tick()%100), 0)
		m.w.SetBodyYaw(trees[2000], float32(m.w.Tick()%100)/50)
	}
	const written = 20 * 2 * 64
	if w := m.countWork(oneSecond); w.captured != written || w.visited > 3*(2*written+20) || w.shown > 3*60*2 {
		t.Errorf("a second in which 2 entities move takes %+v", w)
	}
	if n := alloctest.Steady(func() { m.run(100) }); n != 0 {
		t.Errorf("100 ticks make %v allocations", n)
	}
	m.each = nil
	m.run(30)
	m.agree(clients...)
}

func TestIdleEntitiesInALimitedViewAreNotQuantizedAgain(t *testing.T) {
	m := newMatch(t, 1, steady, Config{ViewRadius: 2000})
	m.forest(500)
	p := m.join(Config{})
	m.hero(p, 2000, 2000)
	m.run(60)
	if w := m.countWork(oneSecond); p.w.Len() < 300 || w.captured > 20 || w.shown > 60 {
		t.Errorf("a second with %d in view takes %+v", p.w.Len(), w)
	}
}

func TestABacklogKeepsPrioritiesAndFollowsChanges(t *testing.T) {
	const favorites = 100
	m := newMatch(t, 1, awful, Config{BytesPerSecond: 6 << 10, Priority: func(_ ecs.Seat, e ecs.Entity) float32 {
		if e.Index()%50 == 49 {
			return 8
		}
		return 1
	}})
	trees := m.forest(50 * favorites)
	p := m.join(Config{})
	m.run(90)
	hero := m.hero(p, 0, 0)
	m.run(30)
	if m.host.host.remotes[0].agenda.parked == 0 {
		t.Fatal("there is no backlog")
	}
	missing := func(e ecs.Entity) bool { return e.Index()%50 == 49 && m.copyOf(p, e).IsZero() }
	if m.copyOf(p, hero).IsZero() || slices.ContainsFunc(trees, missing) {
		t.Error("what is owned or weighs most waits behind the rest")
	}
	r := rand.New(rand.NewPCG(3, 4))
	for range 40 {
		m.w.Despawn(trees[r.IntN(len(trees))])
		m.place(trees[r.IntN(len(trees))], 1, 2)
		m.spawn(field.UnitTemplate, 3, 4)
		m.run(3)
	}
	m.run(900)
	m.agree(p)
}

func TestAnIdleChildIsHiddenAndShownWithItsAncestor(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	root := m.spawn(field.WalkerTemplate, 0, 0)
	m.forest(200) // so that the two share no block
	child := m.spawn(field.WalkerTemplate, 1, 1)
	m.w.Core.AddLocalTransform(child, core.DefaultLocalTransform())
	m.w.Core.AddParent(child, core.Parent{Entity: root})
	p := m.join(Config{})
	m.run(60)
	m.w.AddPurse(root, field.Purse{})
	m.w.RemoveBody(root)
	m.w.Core.RemoveTransform(root) // only an owner may see what is left
	m.run(30)
	if !m.copyOf(p, child).IsZero() {
		t.Error("the child gives its parent away")
	}
	m.w.AddBody(root, field.Body{})
	m.run(30)
	if local := m.copyOf(p, child); local.IsZero() || value(p.w.Core.ParentEntity(local)) != m.copyOf(p, root) {
		t.Error("the child has not come back to its parent")
	}
}

func TestAnIdleReferenceFollowsItsTarget(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	target, referrer := m.spawn(field.WalkerTemplate, 0, 0), m.forest(200)[199]
	var route field.Route
	route.Stops.Append(field.Stop{Host: target})
	m.w.AddRoute(referrer, route)
	p := m.join(Config{})
	m.run(60)
	p.w.Despawn(m.copyOf(p, target)) // the client's game is wrong to, and it comes back
	m.run(1)
	m.agree(p)
	m.w.RemoveBody(target)
	m.w.Core.RemoveTransform(target)
	m.run(30)
	if got, _ := p.w.Route(m.copyOf(p, referrer)); !got.Stops.Slice()[0].Host.IsZero() {
		t.Error("the reference outlasts its target")
	}
	m.place(referrer, 5, 5) // so that it is sent without the target's ID
	m.run(30)
	m.w.AddBody(target, field.Body{})
	m.run(30)
	m.agree(p)
}
