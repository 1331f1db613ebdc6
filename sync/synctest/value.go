package synctest

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A ValueError names a system that stored a NaN, or a value that no snapshot may hold,
// such as an undeclared enum value.
type ValueError struct {
	Tick uint64
	// System is empty if the value was there before the tick began.
	System string
	// Name is the qualified fragment, singleton, event, or buffer with its index.
	// Entity is zero unless it is a fragment.
	Name   string
	Entity ecs.Entity
	// Err names the field. For a NaN it matches [desc.ErrNotFinite].
	Err error
}

func (e *ValueError) Error() string {
	who, where := "system "+e.System+" on", e.Name
	if e.System == "" {
		who = "code outside the systems before"
	}
	if !e.Entity.IsZero() {
		where += " of " + e.Entity.String()
	}
	return fmt.Sprintf("synctest: %s tick %d stored a bad value in %s: %v", who, e.Tick, where, e.Err)
}

func (e *ValueError) Unwrap() error { return e.Err }

// A scanner looks for bad values.
type scanner struct {
	world     *ecs.World
	wire      []byte
	fragments []*desc.Record
}

// state checks what a system may have written, or everything if it is nil.
func (s *scanner) state(system *desc.System) *ValueError {
	writes := func(name string) bool { return system == nil || system.Writes(name) }
	fault := s.values(writes)
	if fault == nil {
		spawns := system != nil && (system.SpawnAny || len(system.Spawn) > 0)
		fault = s.entities(func(name string) bool { return spawns || writes(name) })
	}
	if fault != nil && system != nil {
		fault.System = system.Name
	}
	return fault
}

func (s *scanner) values(wanted func(name string) bool) *ValueError {
	for _, r := range s.world.Schema().Singletons {
		if wanted(r.Name) {
			if _, err := s.array(r.Name, r.Type); err != nil {
				return &ValueError{Name: r.Name, Err: err}
			}
		}
	}
	for _, b := range s.world.Schema().Buffers {
		if wanted(b.Name) {
			if i, err := s.array(b.Name, b.Type); err != nil {
				return &ValueError{Name: fmt.Sprintf("%s[%d]", b.Name, i), Err: err}
			}
		}
	}
	return nil
}

// array returns the first bad value of a name, and leaves it in s.wire.
func (s *scanner) array(name string, t *desc.Type) (int, error) {
	d := s.world.Dynamic()
	for i := range d.Len(name) {
		s.wire = d.AppendValue(s.wire[:0], name, i)
		if err := t.Check(s.wire); err != nil {
			return i, err
		}
	}
	return 0, nil
}

func (s *scanner) entities(wanted func(name string) bool) *ValueError {
	s.fragments = slices.DeleteFunc(append(s.fragments[:0], s.world.Schema().Fragments...), func(r *desc.Record) bool { return !wanted(r.Name) })
	for _, r := range s.fragments {
		for e := range s.world.Entities(nil) {
			var has bool
			if s.wire, has = s.world.Dynamic().AppendFragment(s.wire[:0], e, r); !has {
				continue
			}
			if err := r.Type.Check(s.wire); err != nil {
				return &ValueError{Name: r.Name, Entity: e, Err: err}
			}
		}
	}
	return nil
}

// events checks those of the tick that t has just run. They show only after it.
func (s *scanner) events(t *trace) (first *ValueError) {
	for _, r := range s.world.Schema().Events {
		if _, err := s.array(r.Name, r.Type); err != nil {
			fault := &ValueError{System: s.emitter(t, r), Name: r.Name, Err: err}
			if first == nil || t.position(fault.System) < t.position(first.System) {
				first = fault
			}
		}
	}
	return first
}

// emitter returns the system that emitted the event in s.wire: the first that can, and
// whose run added those bytes to the snapshot.
func (s *scanner) emitter(t *trace, event *desc.Record) string {
	before := t.start
	for _, stage := range t.stages {
		if stage.system.Writes(event.Name) && bytes.Count(stage.snapshot, s.wire) > bytes.Count(before, s.wire) {
			return stage.system.Name
		}
		before = stage.snapshot
	}
	return ""
}
