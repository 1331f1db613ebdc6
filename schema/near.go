package schema

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

var nearKeys = []string{"at", "to", "within", "most", "read", "with", "without"}

// near reads a system's searches for neighbours. What their at and within name, the system reads.
func (a *access) near(it *item, n *source.Node) {
	entries, ok := n.Entries(&a.errs)
	a.broken = a.broken || !ok
	siblings := map[string]*source.Node{}
	for _, q := range it.System.Queries {
		siblings[q.Name] = a.keys[q]
	}
	for _, e := range entries {
		name, named := a.memberName(e.Key, siblings)
		before := len(a.errs)
		near := a.search(it.System, e)
		if near == nil || !named || len(a.errs) > before {
			a.broken = true
			continue
		}
		near.Name, a.keys[near], a.keys[it.System.Query] = name, e.Key, it.key
		it.System.Near = append(it.System.Near, near)
	}
}

// search reads one entry of near, or returns nil.
func (a *access) search(s *desc.System, e source.Entry) *desc.Near {
	f, ok := e.Value.Fields(&a.errs, nearKeys...)
	atNode, withinNode := a.required(e.Key, f, ok, "at", "Body.Position"), a.required(e.Key, f, ok, "within", "2")
	near := &desc.Near{Query: a.terms(f, nil, nil).query("")}
	near.Most, _ = a.scope.Int(f["most"], 1, math.MaxInt32)
	at := a.position(atNode)
	to, toNode := at, atNode
	if f["to"].Value != nil {
		to, toNode = a.position(f["to"].Value), f["to"].Value
	}
	if hasDistance := a.distance(s, near, withinNode); !hasDistance || at == nil || to == nil {
		return nil
	}
	near.At, near.To = *at, *to
	if own, theirs := len(a.Schema.PositionOffsets(*at)), len(a.Schema.PositionOffsets(*to)); own != theirs {
		a.errs.Add(toNode.Pos, "%s has %d axes and %s has %d: use two vec2 or two vec3", atNode.Text, own, toNode.Text, theirs)
	}
	a.alsoRead(s, at.Fragment, atNode)
	if near.Query == nil {
		near.Query = &desc.Query{}
	}
	if q := near.Query; slices.Contains(q.Without, to.Fragment) {
		a.errs.Add(toNode.Pos, "a neighbour needs %s for its position: remove the fragment from without", toNode.Text)
	} else if !slices.Contains(q.Required(), to.Fragment) {
		q.With = append(q.With, to.Fragment)
	}
	return near
}

func (a *access) position(n *source.Node) *desc.Member {
	m := a.member(n)
	if m == nil || !a.hasField(n, *m) {
		return nil
	}
	if a.Schema.PositionOffsets(*m) == nil {
		a.errs.Add(n.Pos, "%s is not a position: name a vec2 or vec3 field, or a fragment whose X, Y and any Z are float32", n.Text)
		return nil
	}
	return m
}

func (a *access) hasField(n *source.Node, m desc.Member) bool {
	t, _ := a.Schema.Lookup(m.Fragment).Record.At(m.Path)
	if t == nil {
		a.errs.Add(n.Pos, "%s has no field %s: check the spelling", desc.Local(m.Fragment), m.Path)
	}
	return t != nil
}

// distance reads within: a number, a constant, or a field of a fragment or singleton.
func (a *access) distance(s *desc.System, near *desc.Near, n *source.Node) bool {
	text, ok := n.Scalar(&a.errs, "a number, a constant or a field")
	if n == nil || !ok {
		return false
	}
	first, rest, dotted := strings.Cut(text, ".")
	if a.Schema.Module(first) != nil {
		dotted = strings.Contains(rest, ".")
	}
	if !dotted || source.GoName(first) == "" {
		return a.fixedDistance(near, n)
	}
	m := a.memberOf(n, desc.ClassFragment, desc.ClassSingleton)
	if m == nil || !a.hasField(n, *m) {
		return false
	}
	if _, ok := a.Schema.DistanceOffset(*m); !ok {
		a.errs.Add(n.Pos, "%s is not a distance: name a float32 field", text)
		return false
	}
	near.WithinField = m
	a.alsoRead(s, m.Fragment, n)
	return true
}

func (a *access) fixedDistance(near *desc.Near, n *source.Node) bool {
	wire, ok := a.scope.Value(n, desc.Builtin("float32"), nil)
	if !ok {
		return false
	}
	near.Within = math.Float32frombits(binary.LittleEndian.Uint32(wire))
	if !(near.Within >= 0 && near.Within <= math.MaxFloat32) {
		a.errs.Add(n.Pos, "%s is not a distance: use a finite number that is 0 or more", n.Text)
		return false
	}
	return true
}

// alsoRead adds a fragment or singleton to what the system reads, unless it is there.
func (a *access) alsoRead(s *desc.System, name string, n *source.Node) {
	if a.Schema.Fragment(name) == nil {
		if !slices.Contains(s.Read, name) && !slices.Contains(s.Write, name) {
			s.Read = append(s.Read, name)
		}
		return
	}
	if s.Query == nil {
		s.Query = &desc.Query{}
	}
	if q := s.Query; slices.Contains(q.Optional, name) || slices.Contains(q.Without, name) {
		a.errs.Add(n.Pos, "every row of the system needs %s: remove the fragment from its optional or without", n.Text)
	} else if !slices.Contains(q.Accessed(), name) {
		q.Read = append(q.Read, name)
	}
}
