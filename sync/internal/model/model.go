// Package model is the way from package session's generic functions into a network
// model, and keeps other packages from implementing session.Session.
package model

import (
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/effects"
)

// A Session embeds a Base.
type Session interface{ hooks() *Hooks }

// Base has no exported member, so embedding it adds nothing to a model's API.
type Base struct{ h Hooks }

func (b *Base) hooks() *Hooks { return &b.h }

// Hooks are what a model sets when it makes a session.
type Hooks struct {
	Effects *effects.Tracker
	// Send and SendAsHost may change wire, and must not keep it.
	Send, SendAsHost func(id ecs.CommandID, wire []byte) error
	// Wire is scratch memory for their callers.
	Wire []byte
	// Occupancy is a host's alone. It returns a bit for each seat that has a player or is kept
	// for one, whether or not the world knows yet, and whether the host admits nobody any more.
	Occupancy func() (seats uint64, locked bool)
}

// Of returns the hooks of s.
func Of(s Session) *Hooks { return s.hooks() }

// An Assignment is where a session.Request notes the seat that Admit assigns.
type Assignment struct{ seat *ecs.Seat }

func (a *Assignment) noteIn(seat *ecs.Seat) { a.seat = seat }

// AssignTo has a request, which embeds an Assignment, note its seat there.
func AssignTo(request interface{ noteIn(*ecs.Seat) }, seat *ecs.Seat) { request.noteIn(seat) }

// Assign notes a seat. It does nothing to a request that no host made, as in a test of an Admit.
func Assign(a Assignment, seat ecs.Seat) {
	if a.seat != nil {
		*a.seat = seat
	}
}
