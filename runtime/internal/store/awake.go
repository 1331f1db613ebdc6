package store

import (
	"slices"
	"strings"
)

// A table sleeps while it is empty, so that ticks, copies and checksums pass it by. It has no room
// then, which sends the first row that arrives to grow, and grow wakes it.

func compareKeys(t *table, key tableKey) int { return strings.Compare(string(t.key), string(key)) }

func insertTable(tables []*table, t *table) []*table {
	at, _ := slices.BinarySearchFunc(tables, t.key, compareKeys)
	return slices.Insert(tables, at, t)
}

func (t *table) wake() {
	if t.isAwake {
		return
	}
	t.isAwake, t.room = true, t.cap
	if t.staged {
		return
	}
	t.w.awake = insertTable(t.w.awake, t)
	for _, v := range t.views {
		v.query.wake(v)
	}
}

func (q *Query) wake(v *view) {
	at, _ := slices.BinarySearchFunc(q.awake, v.table.key, func(v *view, key tableKey) int { return compareKeys(v.table, key) })
	q.awake = slices.Insert(q.awake, at, v)
}

// restIfCrowded puts all empty tables to sleep, if they are most of some that a caller has gone through.
// A few may stay awake, since a table that fills and empties on every tick is common.
func (w *World) restIfCrowded(empty, of int) {
	const few = 8
	if empty <= few+of/2 {
		return
	}
	w.awake = slices.DeleteFunc(w.awake, func(t *table) bool {
		if t.len == 0 {
			t.isAwake, t.room = false, 0
		}
		return t.len == 0
	})
	for _, q := range w.queries {
		q.awake = slices.DeleteFunc(q.awake, func(v *view) bool { return !v.table.isAwake })
	}
}
