package sample

import (
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A kind is one fragment's generated accessors, with its value as any.
type kind struct {
	name     string
	value    func(n int, target ecs.Entity) any
	get      func(*World, ecs.Entity) (any, bool)
	add, set func(*World, ecs.Entity, any) bool
	remove   func(*World, ecs.Entity) bool
}

func kindOf[T any](name string, value func(int, ecs.Entity) T, get func(*World, ecs.Entity) (T, bool), add, set func(*World, ecs.Entity, T) bool, remove func(*World, ecs.Entity) bool) kind {
	return kind{
		name: name, remove: remove,
		value: func(n int, target ecs.Entity) any { return value(n, target) },
		get:   func(w *World, e ecs.Entity) (any, bool) { return get(w, e) },
		add:   func(w *World, e ecs.Entity, v any) bool { return add(w, e, v.(T)) },
		set:   func(w *World, e ecs.Entity, v any) bool { return set(w, e, v.(T)) },
	}
}

func tagOf(name string, has, add, remove func(*World, ecs.Entity) bool) kind {
	return kindOf(name, func(int, ecs.Entity) bool { return true },
		func(w *World, e ecs.Entity) (bool, bool) { return true, has(w, e) },
		func(w *World, e ecs.Entity, _ bool) bool { return add(w, e) },
		func(w *World, e ecs.Entity, _ bool) bool { return has(w, e) }, remove)
}

func someRoute(n int, _ ecs.Entity) Route {
	r := Route{Loop: n%2 == 0, Ammo: [3]uint16{1, uint16(n), 3}}
	for range n % (MaxStops + 1) {
		r.Stops.Append(Waypoint{Wait: uint8(n), Cost: float64(n)})
	}
	r.Label.Set("abcdef"[:n%7])
	return r
}

func someOrders(n int, _ ecs.Entity) Orders {
	o := Orders{Next: Waypoint{Wait: 1, Cost: float64(n)}, Slots: [3]uint8{uint8(n), 2, 3}}
	o.Queue.Assign([]int16{-1, 2, -3, 4}[:n%5]...)
	return o
}

var kinds = []kind{
	kindOf("Position", func(n int, _ ecs.Entity) Position { return Position{float64(n), 1} }, (*World).Position, (*World).AddPosition, (*World).SetPosition, (*World).RemovePosition),
	kindOf("Velocity", func(n int, _ ecs.Entity) Velocity { return Velocity{2, float64(n)} }, (*World).Velocity, (*World).AddVelocity, (*World).SetVelocity, (*World).RemoveVelocity),
	kindOf("Health", func(n int, _ ecs.Entity) Health { return Health{int32(n), Team(n % 3), n%2 == 0} }, (*World).Health, (*World).AddHealth, (*World).SetHealth, (*World).RemoveHealth),
	kindOf("Route", someRoute, (*World).Route, (*World).AddRoute, (*World).SetRoute, (*World).RemoveRoute),
	kindOf("Orders", someOrders, (*World).Orders, (*World).AddOrders, (*World).SetOrders, (*World).RemoveOrders),
	kindOf("Shield", func(n int, _ ecs.Entity) Shield { return Shield{float32(n)} }, (*World).Shield, (*World).AddShield, (*World).SetShield, (*World).RemoveShield),
	kindOf("Target", func(n int, e ecs.Entity) Target { return Target{e, float32(n)} }, (*World).Target, (*World).AddTarget, (*World).SetTarget, (*World).RemoveTarget),
	kindOf("Parent", func(_ int, e ecs.Entity) core.Parent { return core.Parent{Entity: e} },
		func(w *World, e ecs.Entity) (core.Parent, bool) { return w.Core.Parent(e) },
		func(w *World, e ecs.Entity, v core.Parent) bool { return w.Core.AddParent(e, v) },
		func(w *World, e ecs.Entity, v core.Parent) bool { return w.Core.SetParent(e, v) },
		func(w *World, e ecs.Entity) bool { return w.Core.RemoveParent(e) }),
	tagOf("Frozen", (*World).HasFrozen, (*World).AddFrozen, (*World).RemoveFrozen),
	tagOf("Stunned", (*World).HasStunned, (*World).AddStunned, (*World).RemoveStunned),
}
