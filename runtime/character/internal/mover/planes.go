package mover

import "slices"

// maxPlanes bounds the surfaces that one move is fitted to. Casts keep it out of any others.
const maxPlanes = 8

type normals struct {
	count int
	items [maxPlanes]vec
}

func (n *normals) all() []vec { return n.items[:n.count] }

// add reports whether the normal is new, and there was room for it.
func (n *normals) add(normal vec) bool {
	if n.count == maxPlanes || slices.Contains(n.all(), normal) {
		return false
	}
	n.items[n.count] = normal
	n.count++
	return true
}

// A plane allows the moves that go at least some way along its unit normal.
type plane struct {
	normal vec
	least  float32
}

// lack returns how much farther along the normal v would have to go.
func (p *plane) lack(v vec) float32 { return p.least - v.Dot(p.normal) }

type planes struct {
	count int
	items [maxPlanes]plane
}

// add allows only the moves whose dot product with a direction of any length is at least so much.
func (p *planes) add(direction vec, least float32) {
	if length := direction.Length(); length > 1e-4 && p.count < maxPlanes {
		p.items[p.count] = plane{direction.Div(length), float32(least / length)}
		p.count++
	}
}

// nearest returns the move closest to a wish that all the planes allow, or zero and false if there is none.
//
// It takes the planes one by one. If the best move so far breaks the next, the new best lies on that one, which
// leaves the same problem with a dimension less. So a corner gives an exact answer, and not one that iterations near.
func (p *planes) nearest(wish vec) (best vec, ok bool) {
	const rounding, parallel = 1e-6, 1e-4
	all, size := p.items[:p.count], wish.Length()
	for i := range all {
		size = max(size, abs(all[i].least))
	}
	slack := float32(size * rounding)
	best = wish
	for i, a := range all {
		if a.lack(best) <= slack {
			continue
		}
		onA := wish.Add(a.normal.Scale(a.lack(wish)))
		best = onA
		for j, b := range all[:i] {
			crease := a.normal.Cross(b.normal)
			sine := crease.Length()
			if b.lack(best) <= slack || sine < parallel {
				continue
			}
			crease = crease.Div(sine)
			best = onA.Add(crease.Cross(a.normal).Scale(float32(b.lack(onA) / sine)))
			for _, c := range all[:j] {
				if along := crease.Dot(c.normal); c.lack(best) > slack && abs(along) >= parallel {
					best = best.Add(crease.Scale(float32(c.lack(best) / along)))
				}
			}
		}
	}
	for i := range all {
		if !(all[i].lack(best) <= size*10*parallel) {
			return vec{}, false
		}
	}
	if best.Length() <= 10*slack {
		return vec{}, true
	}
	return best, true
}
