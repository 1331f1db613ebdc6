package ecs

import (
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Schedule runs all the systems of a world in order. The generated NewSchedule makes one.
type Schedule schedule.Schedule

func (s *Schedule) inner() *schedule.Schedule { return (*schedule.Schedule)(s) }

// World returns the world that it runs on.
func (s *Schedule) World() *World { return (*World)(s.inner().World()) }

// Step runs one tick with no inputs and no commands.
func (s *Schedule) Step() {
	s.World().store().MustBeBetweenSteps()
	s.inner().Step()
}

// StepFrame runs one tick on a frame. If the frame does not fit the schema it
// returns why, and the world is unchanged.
func (s *Schedule) StepFrame(f *Frame) error {
	s.World().store().MustBeBetweenSteps()
	if err := s.World().CheckFrame(f); err != nil {
		return err
	}
	w := s.inner().World()
	for seat, wire := range f.Inputs() {
		w.FeedInput(uint8(seat), wire)
	}
	w.FeedStandIns(f.StandIns())
	for seat := range seatsIn(f.lagging) {
		w.FeedMoment(uint8(seat), store.Moment(f.moments[seat]))
	}
	for seat := range seatsIn(f.keyed) {
		w.FeedSeatKey(uint8(seat), f.keys[seat])
	}
	for _, k := range f.entityKeys {
		w.FeedEntityKey(k.Entity, k.Key)
	}
	for c := range f.Commands() {
		w.FeedCommand(w.Layout().Command(uint32(c.ID)), uint8(c.Sender), c.Wire)
	}
	s.inner().Step()
	return nil
}

// Observe has f called after each system that runs, when its deferred changes
// have been applied; f may read the world. Nil turns that off. Observe returns
// the function that f replaces, so that observers can be chained.
func (s *Schedule) Observe(f func(*desc.System)) (previous func(*desc.System)) {
	return s.inner().Observe(f)
}

// CheckFrame returns the first error that CheckInput and CheckCommand give for f.
func (w *World) CheckFrame(f *Frame) error {
	for seat, wire := range f.Inputs() {
		if err := w.CheckInput(wire); err != nil {
			return fmt.Errorf("seat %d: %w", seat, err)
		}
	}
	for c := range f.Commands() {
		if err := w.CheckCommand(c.ID, c.Wire); err != nil {
			return fmt.Errorf("from %v: %w", c.Sender, err)
		}
	}
	return nil
}

// CheckInput returns an error unless wire is one value of the schema's input,
// with finite floats and declared enum values and flags.
func (w *World) CheckInput(wire []byte) error {
	input := w.Schema().Input
	if input == nil {
		return errNoInput
	}
	if err := input.Type.CheckFinite(wire); err != nil {
		return fmt.Errorf("input: %w", err)
	}
	return nil
}

// CheckCommand is CheckInput for a command.
func (w *World) CheckCommand(id CommandID, wire []byte) error {
	r := w.store().Layout().Command(uint32(id))
	if r == nil {
		return fmt.Errorf("the schema has no command with ID %#08x", uint32(id))
	}
	if err := r.Type.CheckFinite(wire); err != nil {
		return fmt.Errorf("command %s: %w", r.Name, err)
	}
	return nil
}
