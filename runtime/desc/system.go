package desc

import "slices"

// A Query selects entities by their fragments. Every term but Without and
// Optional requires its fragment, and a toggle counts only while it is on.
type Query struct {
	// Name is qualified for a query of the world, unqualified for one of a
	// system's Queries, and empty for a system's own.
	Name    string   `json:"name,omitempty"`
	Write   []string `json:"write,omitempty"`
	Read    []string `json:"read,omitempty"`
	With    []string `json:"with,omitempty"`
	Without []string `json:"without,omitempty"`
	// Optional fragments are readable where present, and writable if also in Write.
	Optional []string `json:"optional,omitempty"`
	// Changed and Added exist in systems only. A row matches if any fragment in
	// them differs from, or is new since, the end of the system's last run.
	Changed []string `json:"changed,omitempty"`
	Added   []string `json:"added,omitempty"`
}

// Required returns the fragments that every matching entity has.
func (q *Query) Required() []string {
	all := distinct(q.Write, q.Read, q.With, q.Changed, q.Added)
	return slices.DeleteFunc(all, func(name string) bool { return slices.Contains(q.Optional, name) })
}

// Accessed returns the fragments whose values rows and chunks offer.
func (q *Query) Accessed() []string { return distinct(q.Write, q.Read, q.Optional) }

// A System is a step of the schedule, with all that it may touch.
type System struct {
	Name string   `json:"name"`
	Was  []string `json:"was,omitempty"`
	// Query is nil for a system without rows of its own.
	Query   *Query   `json:"query,omitempty"`
	Queries []*Query `json:"queries,omitempty"`
	Near    []*Near  `json:"near,omitempty"`
	// Read names singletons, buffers, assets, resources, events, commands and the input.
	Read []string `json:"read,omitempty"`
	// Write names singletons, buffers and resources.
	Write []string `json:"write,omitempty"`
	// LookupRead and LookupWrite name fragments that it reaches by handle.
	LookupRead  []string `json:"lookupRead,omitempty"`
	LookupWrite []string `json:"lookupWrite,omitempty"`
	// Removed names fragments whose removals it is told of.
	Removed []string `json:"removed,omitempty"`
	Emit    []string `json:"emit,omitempty"`
	// Spawn names archetypes. SpawnAny allows every template, by its ID.
	Spawn    []string `json:"spawn,omitempty"`
	SpawnAny bool     `json:"spawnAny,omitempty"`
	Despawn  bool     `json:"despawn,omitempty"`
	Add      []string `json:"add,omitempty"`
	Remove   []string `json:"remove,omitempty"`

	// Phase is empty for Update.
	Phase    string   `json:"phase,omitempty"`
	After    []string `json:"after,omitempty"`
	Before   []string `json:"before,omitempty"`
	Every    int      `json:"every,omitempty"`
	Parallel bool     `json:"parallel,omitempty"`
	// Strict is a Go system's promise to reach the world only through what it declares. It
	// lets a schedule fuse kernels with the system, and changes no result.
	Strict bool `json:"strict,omitempty"`
	// When and Kernel are source text. The generator stores them without
	// comments and in one layout, so that only their meaning is fingerprinted.
	When   string `json:"when,omitempty"`
	Kernel string `json:"kernel,omitempty"`
}

// AllQueries returns its own query, if any, then the named ones, and last those of Near.
func (s *System) AllQueries() []*Query {
	var all []*Query
	if s.Query != nil {
		all = append(all, s.Query)
	}
	all = append(all, s.Queries...)
	for _, n := range s.Near {
		all = append(all, n.Query)
	}
	return all
}

// Writes reports whether the system may change the named state, directly or by
// adding or removing it.
func (s *System) Writes(name string) bool {
	for _, q := range s.AllQueries() {
		if slices.Contains(q.Write, name) {
			return true
		}
	}
	return slices.ContainsFunc([][]string{s.Write, s.LookupWrite, s.Emit, s.Add, s.Remove}, func(names []string) bool { return slices.Contains(names, name) })
}

func distinct(lists ...[]string) []string {
	var out []string
	for _, name := range slices.Concat(lists...) {
		if !slices.Contains(out, name) {
			out = append(out, name)
		}
	}
	return out
}
