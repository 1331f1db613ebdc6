package store

import (
	"log/slog"
	"time"
	"unsafe"
)

// inspection is what a schedule keeps for an inspector. No step's result depends on it.
type inspection struct {
	profile *Profile
	network func() []slog.Attr
	// alone says that nobody can join the session, which therefore heeds gate.
	alone bool
	gate  func() bool
}

// A Profile adds up the time of each system. An observer could not: it is not told when a step begins.
type Profile struct {
	Steps int
	// Systems follows the schema's.
	Systems []SystemTime
}

// A SystemTime covers a system's runs, with the deferred changes of each.
type SystemTime struct {
	Runs           int
	Total, Longest time.Duration
}

func (p *Profile) run(i int, t *task) bool {
	start := time.Now()
	if !t.run() {
		return false
	}
	elapsed, s := time.Since(start), &p.Systems[i]
	s.Runs, s.Total, s.Longest = s.Runs+1, s.Total+elapsed, max(s.Longest, elapsed)
	return true
}

// SetProfile has steps timed into p. With nil they read no clock.
func (s *Schedule) SetProfile(p *Profile) { s.profile = p }

// Profile returns what SetProfile was given.
func (s *Schedule) Profile() *Profile { return s.profile }

// SetNetwork says that a session steps the schedule, and how to get its figures.
func (s *Schedule) SetNetwork(figures func() []slog.Attr, alone bool) {
	s.network, s.alone = figures, alone
}

// Shared reports whether a session that other peers can join steps the schedule.
func (s *Schedule) Shared() bool { return s.network != nil && !s.alone }

// SetGate gives MayStep its answers.
func (s *Schedule) SetGate(pass func() bool) { s.gate = pass }

// MayStep is what a session asks before each new tick.
func (s *Schedule) MayStep() bool { return !s.alone || s.gate == nil || s.gate() }

// Network returns what SetNetwork was given, or nil.
func (s *Schedule) Network() func() []slog.Attr { return s.network }

// TableEntities returns the entities of the i-th of Tables. Do not change them.
func (w *World) TableEntities(i int) []Entity { return w.sorted[i].entities() }

// EntityAt returns the living entity with an index, or the zero one.
func (w *World) EntityAt(index uint32) Entity {
	if uint(index) >= uint(len(w.slots)) || w.slots[index].table() == 0 {
		return Entity{}
	}
	return w.occupant(index)
}

// A Usage is the bytes that something holds, and those that it has room for.
type Usage struct{ Used, Reserved int64 }

func (u *Usage) add(length, capacity, size int) {
	u.Used += int64(length) * int64(size)
	u.Reserved += int64(capacity) * int64(size)
}

// Memory divides a world's state by where it is kept. Assets and resources are not state.
type Memory struct {
	// Handles are slots and the indexes of relations. Values are singletons and
	// buffers, and Queues are events and removals.
	Tables, Handles, Values, Queues Usage
}

// Memory measures the world's state.
func (w *World) Memory() (m Memory) {
	array := func(u *Usage, a *Array) { u.add(a.len, a.cap, a.codec.size) }
	for _, t := range w.tables {
		m.Tables.add(t.len, t.cap, t.width)
	}
	m.Handles.add(len(w.slots), cap(w.slots), int(unsafe.Sizeof(slot{})))
	for _, r := range w.relations {
		m.Handles.add(len(r.links), cap(r.links), int(unsafe.Sizeof(link{})))
	}
	for i := range w.singletons {
		array(&m.Values, &w.singletons[i])
	}
	for i := range w.buffers {
		array(&m.Values, &w.buffers[i])
	}
	for i := range w.events {
		array(&m.Queues, &w.events[i].items)
	}
	for i := range w.fragments {
		for k := range w.fragments[i].removals {
			r := &w.fragments[i].removals[k]
			array(&m.Queues, &r.entities)
			array(&m.Queues, &r.values)
		}
	}
	return m
}
