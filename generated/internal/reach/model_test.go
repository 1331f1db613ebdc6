package reach

import (
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A model does the work of a kernel through the world's API, in the Go system Model.
type model struct {
	w    *World
	work func(*model, ModelSystem)
	// later holds what a kernel does once all rows have run.
	later []func()
	// sum and pull are Totals.Sum and Totals.Pull, added in row order with more digits.
	sum, pull float64
}

var models = map[Kernels]func(*model, ModelSystem){
	KernelsTotal: (*model).total, KernelsFind: (*model).find, KernelsIndex: (*model).index,
	KernelsFlock: (*model).flock, KernelsSense: (*model).sense, KernelsAct: (*model).act,
}

func (m *model) Model(s ModelSystem) {
	if m.work == nil {
		return
	}
	m.work(m, s)
	for _, f := range m.later {
		f()
	}
	m.later = nil
}

func (m *model) then(f func()) { m.later = append(m.later, f) }

func (m *model) actors() []ecs.Entity { return slices.Collect(m.w.Entities(m.w.Actors())) }

func (m *model) roll(e ecs.Entity) uint32 {
	key, _ := m.w.DiceKey(e)
	m.w.SetDiceKey(e, Roll(key))
	return Roll(key)
}

// at returns an element, or zero if there is none.
func at[T any](values []T, i int64) (v T) {
	if i >= 0 && i < int64(len(values)) {
		return values[i]
	}
	return v
}

func (m *model) total(ModelSystem) {
	t := m.w.Totals()
	for _, e := range m.actors() {
		if key := m.roll(e); key%5 != 0 {
			t.Rows++
			t.Wide -= int64(key)
			m.sum += float64(key>>8) * 0.001
			t.Least, t.Most = min(t.Least, float32(key)), max(t.Most, -1-int16(key>>17))
			t.Odd ^= uint8(key >> 9)
			t.Any = t.Any || key%1000 == 1
		}
	}
}

func bit(set bool, value uint16) uint16 {
	if set {
		return value
	}
	return 0
}

func (m *model) find(ModelSystem) {
	w := m.w
	for e := range w.Entities(nil) {
		body, _ := w.Body(e)
		other, hasBody := w.Body(body.Other)
		shield, hasShield := w.Shield(body.Other)
		bag, _ := w.Bag(body.Other)
		route, _ := w.Route(body.Other)
		beyond, _ := w.Bag(other.Other)
		i := int64(detmath.ToInt[int32](body.At.X) - 8)
		w.SetResult(e, Result{
			Count: bit(hasBody, 1) | bit(hasShield, 2) | bit(w.HasMark(body.Other), 4) | bit(bag.Open, 8) | bit(bag.Open && w.HasMark(other.Other), 16),
			Pull:  float64(other.Range) + beyond.Weight,
			Hash:  uint32(shield.Power) + uint32(at(bag.Items.Slice(), i)) + uint32(at(route.Stops[:], i))<<16,
		})
	}
}

func (m *model) index(ModelSystem) {
	w := m.w
	cells := slices.Clone(w.Cells())
	update := func(i int64, change func(*Cell)) {
		if i >= 0 && i < int64(len(cells)) {
			change(&w.Cells()[i])
		}
	}
	for _, e := range m.actors() {
		key := m.roll(e)
		i := int64(key>>8)%400 - 50
		route, _ := w.Route(e)
		w.SetResultHash(e, at(cells, i).Last+uint32(at(prices, i%8))+uint32(at(route.Stops[:], i%32))+uint32(len(prices)))
		switch stop := i % 32; {
		case key>>28 == 0:
			update(i, func(c *Cell) { c.Last = key })
		case key>>28 == 1:
			update(i, func(c *Cell) { c.Sum += float32(float32(i) * 0.1) })
			update(i<<31, func(c *Cell) { c.Most = max(c.Most, int8(key)) })
		case key>>28 == 2 && stop >= 0 && stop < int64(len(route.Stops)):
			route.Stops[stop] += int16(i)
			w.SetRoute(e, route)
		}
	}
}

func (m *model) flock(s ModelSystem) {
	for r := range s.Rows() {
		result, spot := Result{}, r.Spot()
		for mate := range s.Mates(r) {
			result.Count++
			result.Pull += float64(float64(mate.Spot().At.X-spot.At.X) * 0.1)
		}
		for guard := range s.Guards(r) {
			power := guard.Shield().Power
			result.Hash = Roll(result.Hash) + uint32(power)
			if power%16 == 0 {
				m.w.EmitHit(Hit{Who: guard.Entity(), Key: result.Hash})
			}
		}
		spot.At.X += float32(result.Pull)
		m.pull += result.Pull
		m.w.SetSpot(r.Entity(), spot)
		m.w.SetResult(r.Entity(), result)
	}
}

func usable(v detmath.Vec3) bool { return math.Abs(float64(v.X)) <= 1e18 }

// sense tries all pairs.
func (m *model) sense(ModelSystem) {
	type carrier struct {
		e   ecs.Entity
		bag Bag
	}
	w, carriers := m.w, []carrier(nil)
	for e := range w.Entities(nil) {
		if bag, ok := w.Bag(e); ok && !w.ShieldOn(e) && usable(bag.At) {
			carriers = append(carriers, carrier{e, bag})
		}
	}
	for _, e := range m.actors() {
		body, _ := w.Body(e)
		result := Result{}
		for i := range carriers {
			if c := &carriers[i]; c.e != e && body.Range >= 0 && usable(body.At) && body.At.Sub(c.bag.At).LengthSquared() <= body.Range*body.Range {
				result.Count++
				result.Hash += uint32(at(c.bag.Items.Slice(), 1)) + uint32(c.bag.Items.Len())
			}
		}
		w.SetResult(e, result)
	}
}

func (m *model) act(ModelSystem) {
	w := m.w
	for _, e := range m.actors() {
		key := m.roll(e)
		if key>>25 == 8 {
			w.SetAwakeOn(e, false)
		}
		body, _ := w.Body(e)
		m.then(func() { m.effects(e, key, body) })
	}
}

func (m *model) effects(e ecs.Entity, key uint32, body Body) {
	switch w := m.w; key >> 25 {
	case 0:
		w.EmitHit(Hit{Who: e, Key: key})
		w.Despawn(e)
		w.EmitHit(Hit{Who: body.Other, Hard: true})
	case 1:
		w.Despawn(body.Other)
	case 2:
		seed := DefaultSeed()
		seed.Spot.At = detmath.Vec2{X: body.At.Z, Y: body.At.Y}
		w.SpawnSeed(seed)
		w.Spawn(HuskTemplate)
	case 3, 4:
		w.SpawnUnit(Unit{Dice: Dice{Key: ^key}, Body: Body{At: body.At, Range: 1, Other: e}, Spot: Spot{At: detmath.Vec2{X: body.At.Y, Y: body.At.Z}}})
	case 5:
		w.AddMark(e)
		w.RemoveMark(body.Other)
	case 6:
		w.AddShield(body.Other, Shield{Power: int16(key)})
		w.RemoveBag(e)
	case 7:
		w.AddLink(e, Link{To: body.Other})
	case 9, 10:
		w.SetAwakeOn(body.Other, true)
		w.SetShieldOn(body.Other, key&1 == 0)
	}
}
