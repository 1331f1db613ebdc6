package ecs

import (
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
)

// Random returns a splitmix64 stream that depends only on the world's seed, the
// tick and the system's name, so no other system's draws can shift it. Each
// call of a parallel system has its own.
//
// In a system that a state-sync client predicts, it is the stream of the client whose
// input the call read last, which that client draws too. So call it after reading the input.
func (s *System) Random() *detmath.Rand { return (*schedule.System)(s).Random() }

// RandomFor returns an entity's own stream for this system and tick, which depends on neither the
// order of rows nor any other draw. Each call returns it from its start. In a predicted system, a
// state-sync client that owns e draws the same as its host.
func (s *System) RandomFor(e Entity) detmath.Rand { return (*schedule.System)(s).RandomFor(e) }

// An EntityKey takes the place of the seed, the tick and the handle in what predicted systems draw for an entity.
type EntityKey struct {
	Entity Entity
	Key    uint32
}

// SetRandomKey has predicted systems draw for a seat from key, in place of the seed and the tick. A
// state-sync host gives one to each client's input. 0 is none. It does nothing for a seat without an input.
func (f *Frame) SetRandomKey(seat Seat, key uint32) {
	f.keyed &^= 1 << seat
	if f.seats>>seat&1 != 0 && key != 0 {
		f.keys = reaching(f.keys, seat)
		f.keys[seat], f.keyed = key, f.keyed|1<<seat
	}
}

// RandomKey returns what SetRandomKey was given for a seat, or 0.
func (f *Frame) RandomKey(seat Seat) uint32 {
	if f.keyed>>seat&1 == 0 {
		return 0
	}
	return f.keys[seat]
}

// SetEntityKeys replaces the frame's keys of entities with a copy of keys.
func (f *Frame) SetEntityKeys(keys []EntityKey) { f.entityKeys = append(f.entityKeys[:0], keys...) }

// EntityKeys returns what SetEntityKeys was given, valid until the frame changes.
func (f *Frame) EntityKeys() []EntityKey { return f.entityKeys }
