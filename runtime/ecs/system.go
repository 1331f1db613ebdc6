package ecs

import (
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A System is what every system may use, whatever it declares. Each generated
// system type embeds it. It is valid only during the call that was given it.
type System schedule.System

func (s *System) world() *store.World { return (*schedule.System)(s).World() }

func (s *System) used() *store.Undeclared { return (*schedule.System)(s).Undeclared() }

// Tick returns the number of the step in progress, counted from 0.
func (s *System) Tick() uint64 {
	store.Note(&s.used().Timeline)
	return s.world().Tick()
}

// TickRate returns the ticks in a second.
func (s *System) TickRate() int { return s.world().TickRate() }

// Dt returns the length of a tick in seconds, as kernels have it.
func (s *System) Dt() float32 { return float32(s.Dt64()) }

// Dt64 is Dt as a float64.
func (s *System) Dt64() float64 { return s.world().Dt() }

// StandIn reports whether a seat's input for this tick was made up by a state-sync host, because
// the player's own had not arrived. It repeats the last one, without its pulses.
func (s *System) StandIn(seat Seat) bool {
	store.Note(&s.used().Timeline)
	return s.world().StandIns()>>seat&1 != 0
}

// Alive reports whether e was spawned and not yet despawned.
func (s *System) Alive(e Entity) bool {
	store.Note(&s.used().Entities)
	return s.world().Alive(e)
}

// Count returns how many rows of the system's own query this call covers.
func (s *System) Count() int { return store.Count((*schedule.System)(s).Spans()) }

func (s *System) selection() *store.Query { return (*schedule.System)(s).OwnQuery() }
