package ecs

import (
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Moment is what a player was seeing when it gave an input: the world Part 256ths of the way from
// how it was From ticks ago to how it was To ticks ago. A state-sync client draws between two
// updates, so these are usually several ticks apart. From is never less than To.
//
// 0 ticks ago is the tick in progress, and 1 tick ago the end of the one before. The zero value is the present.
type Moment struct {
	From, To uint16
	Part     uint8
}

// Blend returns Part as a fraction, from 0 to below 1.
func (m Moment) Blend() float32 { return float32(m.Part) / 256 }

// Lag returns how many ticks ago the moment is.
func (m Moment) Lag() float32 {
	return float32(int32(m.From)<<8-(int32(m.From)-int32(m.To))*int32(m.Part)) / 256
}

// Moment returns what a seat's player was seeing when it gave this tick's input. Only the host of a
// state-sync session sets it, and only for its clients. For any other seat it is the present.
func (s *System) Moment(seat Seat) Moment {
	store.Note(&s.used().Timeline)
	return Moment(s.world().Moment(uint8(seat)))
}

// SetMoment gives the input that a seat has in f its moment. It does nothing for a seat without one.
func (f *Frame) SetMoment(seat Seat, m Moment) {
	if m.From < m.To {
		panic(fmt.Sprintf("ecs: a moment from %d ticks ago to %d ticks ago runs backwards: give the greater number as From", m.From, m.To))
	}
	if f.seats>>seat&1 == 0 {
		return
	}
	f.lagging &^= 1 << seat
	if m != (Moment{}) {
		f.moments = reaching(f.moments, seat)
		f.moments[seat], f.lagging = m, f.lagging|1<<seat
	}
}

// Moment returns what SetMoment was given for a seat, or else the present.
func (f *Frame) Moment(seat Seat) Moment {
	if f.lagging>>seat&1 == 0 {
		return Moment{}
	}
	return f.moments[seat]
}

// reaching lengthens a slice that is indexed by seat, if need be. The new elements are unspecified.
func reaching[T any](bySeat []T, seat Seat) []T {
	n := max(len(bySeat), int(seat)+1)
	return slices.Grow(bySeat, n-len(bySeat))[:n]
}
