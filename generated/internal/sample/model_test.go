package sample

import (
	"maps"
	"slices"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// The model is the world as plain maps. Fragment values are any, so that one
// piece of test code serves all of them; each is comparable.
type model struct {
	things map[ecs.Entity]thing
	tiles  [16]uint8
	tick   int
	paused bool
	// unread holds, by reader, the events that it is still to see.
	unread map[string][]Died
	// lostHealth is what Watch is still to be told of.
	lostHealth map[loss]int
	condemned  []ecs.Entity
}

type thing struct {
	fragments map[string]any
	off       map[string]bool
	// seen holds the values that Watch and Greet last saw.
	seen  map[string]any
	birth int
}

type loss struct {
	who    ecs.Entity
	health Health
}

func newModel() *model {
	return &model{things: map[ecs.Entity]thing{}, lostHealth: map[loss]int{}, unread: map[string][]Died{}}
}

func (m *model) clone() *model {
	c := *m
	c.unread = maps.Clone(m.unread)
	c.things, c.lostHealth = map[ecs.Entity]thing{}, maps.Clone(m.lostHealth)
	for e, t := range m.things {
		c.things[e] = thing{maps.Clone(t.fragments), maps.Clone(t.off), maps.Clone(t.seen), t.birth}
	}
	return &c
}

func (m *model) spawn(e ecs.Entity, birth int, fragments map[string]any, off ...string) {
	m.things[e] = thing{maps.Clone(fragments), map[string]bool{}, map[string]any{}, birth}
	for _, name := range off {
		m.things[e].off[name] = true
	}
}

func (m *model) alive(e ecs.Entity) bool { return m.things[e].fragments != nil }

func (t thing) has(name string) bool { return t.fragments[name] != nil }

func (t thing) on(name string) bool { return t.has(name) && !t.off[name] }

func (m *model) parent(e ecs.Entity) ecs.Entity {
	p, _ := m.things[e].fragments["Parent"].(core.Parent)
	return p.Entity
}

func (m *model) allows(e ecs.Entity, value any) bool {
	switch v := value.(type) {
	case Target:
		return v.Who.IsZero() || m.alive(v.Who)
	case core.Parent:
		for up := v.Entity; !up.IsZero(); up = m.parent(up) {
			if up == e || !m.alive(up) {
				return false
			}
		}
	}
	return true
}

func (m *model) add(e ecs.Entity, name string, value any) bool {
	if !m.alive(e) || !m.allows(e, value) {
		return false
	}
	if v, _ := value.(Target); slices.Contains(m.condemned, v.Who) {
		return true // accepted, and dropped when the loop ends, since its target goes first
	}
	m.things[e].fragments[name], m.things[e].off[name] = value, false
	return true
}

func (m *model) set(e ecs.Entity, name string, value any) bool {
	if !m.things[e].has(name) || !m.allows(e, value) {
		return false
	}
	m.things[e].fragments[name] = value
	return true
}

func (m *model) remove(e ecs.Entity, name string) bool {
	t := m.things[e]
	if !t.has(name) {
		return false
	}
	if name == "Health" && t.seen[name] != nil {
		m.lostHealth[loss{e, t.fragments[name].(Health)}]++
	}
	delete(t.fragments, name)
	delete(t.seen, name)
	return true
}

// kill ends e, and condemns its descendants. Those answer as if alive until settle.
func (m *model) kill(e ecs.Entity) bool {
	if !m.alive(e) {
		return false
	}
	m.condemn(e)
	delete(m.things, e)
	return true
}

func (m *model) condemn(e ecs.Entity) {
	t := m.things[e]
	if t.seen["Health"] != nil {
		m.lostHealth[loss{e, t.fragments["Health"].(Health)}]++
	}
	clear(t.seen)
	m.condemned = append(m.condemned, e)
	for child := range m.things {
		if m.parent(child) == e {
			m.condemn(child)
		}
	}
}

func (m *model) settle() {
	for _, e := range m.condemned {
		delete(m.things, e)
	}
	m.condemned = nil
	for _, t := range m.things {
		if v, _ := t.fragments["Target"].(Target); !v.Who.IsZero() && !m.alive(v.Who) {
			t.fragments["Target"] = Target{Range: v.Range}
		}
	}
}

func (m *model) selectAll(match func(thing) bool) []ecs.Entity {
	var all []ecs.Entity
	for e, t := range m.things {
		if match(t) {
			all = append(all, e)
		}
	}
	return sorted(all)
}

func sorted(entities []ecs.Entity) []ecs.Entity {
	slices.SortFunc(entities, ecs.Entity.Compare)
	return entities
}

func isMover(t thing) bool    { return t.has("Position") && t.has("Velocity") && !t.has("Frozen") }
func isShielded(t thing) bool { return t.on("Shield") && !t.on("Stunned") }

// A report is what the reacting systems saw in one step.
type report struct {
	Changed, Added []ecs.Entity
	Lost           map[loss]int
	Events         map[string][]Died
}

func (m *model) emit(event Died) {
	for _, reader := range []string{"Early", "Greet", "Late", "presentation"} {
		m.unread[reader] = append(slices.Clip(m.unread[reader]), event)
	}
}

func (m *model) read(r report, reader string) {
	if events := m.unread[reader]; len(events) > 0 {
		r.Events[reader] = events
	}
	delete(m.unread, reader)
}

// step follows machine.step's systems. Watch emits the given event.
func (m *model) step(event Died) report {
	r := report{Lost: m.lostHealth, Events: map[string][]Died{}}
	m.read(r, "Early")
	for _, t := range m.things {
		if isMover(t) && !m.paused {
			p, v := t.fragments["Position"].(Position), t.fragments["Velocity"].(Velocity)
			t.fragments["Position"] = Position{p.X + v.X, p.Y + v.Y}
		}
		if isShielded(t) {
			t.fragments["Shield"] = Shield{t.fragments["Shield"].(Shield).Power - 0.5}
		}
	}
	m.emit(event)
	m.lostHealth = map[loss]int{}
	r.Changed = m.selectAll(func(t thing) bool {
		return t.has("Health") && t.has("Route") && !t.on("Stunned") &&
			(t.seen["Health"] != t.fragments["Health"] || t.seen["Route"] != t.fragments["Route"])
	})
	for _, e := range r.Changed {
		t := m.things[e]
		t.seen["Health"], t.seen["Route"] = t.fragments["Health"], t.fragments["Route"]
	}
	if m.tick%3 == 0 {
		m.read(r, "Greet")
		r.Added = m.selectAll(func(t thing) bool { return t.has("Velocity") && t.seen["Velocity"] == nil })
		for _, e := range r.Added {
			m.things[e].seen["Velocity"] = true
		}
	}
	for e, t := range m.things {
		if t.has("Position") && t.has("Velocity") && int(e.Index())%7 == m.tick%7 {
			m.add(e, "Health", Health{Current: int32(m.tick)})
		}
	}
	if m.read(r, "Late"); m.paused {
		delete(r.Events, "Late")
	}
	m.read(r, "presentation")
	m.tick++
	return r
}
