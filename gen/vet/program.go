package vet

import (
	"fmt"
	"go/token"
	"maps"
	"slices"
)

// A program is the fact of a package: its unit and those of everything below
// it, because drivers pass on the facts of direct imports only.
type program struct{ Units map[string]*unit }

func (*program) AFact() {}

func (p *program) String() string { return fmt.Sprintf("%d packages", len(p.Units)) }

// A unit is what one package adds to the call graph. A node stands for a
// function, or for something that holds functions: a variable, a field, a
// parameter or an interface's method. Any package may add edges to those.
type unit struct {
	Nodes map[string]*node
	Roots []root
}

type root struct{ Key, Name string }

type node struct {
	Edges  []edge
	Faults []fault

	Results []flow     // what the function returns; each path starts with the result's index
	Sums    []effect   // parts of parameters that it adds to something
	Exposes []flow     // parts of parameters whose high bits show, if they are ints
	Writes  []effect   // pointers in parameters that it writes through
	Calls   []callback // what it passes to functions in parameters
	Stores  []store    // products and float parameters that it leaves behind pointers in parameters
}

type edge struct {
	To      string
	Site    site
	Allowed string // the rules silenced beyond it
}

type fault struct {
	Rule, Message string
	Site          site
	From          site // the code that brings it about, if Site is elsewhere
	Edits         []edit
	Unless        string // there is no fault if this function is reached too
}

type edit struct {
	Start, End int
	Text       string
}

// A site is a position that outlives its file set.
type site struct {
	File                 string
	Offset, Line, Column int
}

func (s site) position() token.Position {
	return token.Position{Filename: s.File, Offset: s.Offset, Line: s.Line, Column: s.Column}
}

func (s site) String() string { return s.position().String() }

// A view is the program as one package sees it.
type view struct {
	own     *unit
	imports []*unit // by path
	files   map[string]*token.File
}

// pos returns token.NoPos for a site in another package.
func (v *view) pos(s site) token.Pos {
	if f := v.files[s.File]; f != nil {
		return f.Pos(s.Offset)
	}
	return token.NoPos
}

// A visit says how a node was reached.
type visit struct {
	system string
	exit   site // the last place in this package on the way
}

type reachedFault struct {
	fault
	visit
}

// reached returns the faults that this package's systems reach, and those that
// imported systems reach only through what this package hands them.
func (v *view) reached(rule string) (found []reachedFault) {
	all := append([]*unit{v.own}, v.imports...)
	var foreign []root
	for _, u := range v.imports {
		foreign = append(foreign, u.Roots...)
	}
	seen := map[site]bool{}
	add := func(faults []reachedFault, keep bool) {
		for _, f := range faults {
			if keep && !seen[f.Site] {
				found = append(found, f)
			}
			seen[f.Site] = true
		}
	}
	add(v.walk(all, v.own.Roots, rule), true)
	add(v.walk(v.imports, foreign, rule), false)
	add(v.walk(all, foreign, rule), true)
	return found
}

func (v *view) walk(units []*unit, roots []root, rule string) (found []reachedFault) {
	visits := map[string]visit{}
	for _, r := range roots {
		if _, ok := visits[r.Key]; ok {
			continue
		}
		visits[r.Key] = visit{system: r.Name}
		for queue := []string{r.Key}; len(queue) > 0; queue = queue[1:] {
			for _, u := range units {
				n, at := u.Nodes[queue[0]], visits[queue[0]]
				if n == nil {
					continue
				}
				for _, f := range n.Faults {
					if f.Rule == rule {
						found = append(found, reachedFault{f, at})
					}
				}
				for _, e := range n.Edges {
					if _, ok := visits[e.To]; ok || allows(e.Allowed, rule) {
						continue
					}
					next := at
					if u == v.own {
						next.exit = e.Site
					}
					visits[e.To], queue = next, append(queue, e.To)
				}
			}
		}
	}
	for i, f := range found {
		if v.files[f.From.File] != nil {
			found[i].exit = f.From
		}
	}
	return slices.DeleteFunc(found, func(f reachedFault) bool {
		_, ok := visits[f.Unless]
		return ok
	})
}

func sortedUnits(units map[string]*unit) (sorted []*unit) {
	for _, path := range slices.Sorted(maps.Keys(units)) {
		sorted = append(sorted, units[path])
	}
	return sorted
}
