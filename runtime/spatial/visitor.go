package spatial

import "github.com/ecsgen/ecsgen/runtime/detmath"

// Visitor is a shape that was in a zone during the step.
type Visitor struct {
	ID uint64
	// Inside says that it ends the step in touch with the zone. Otherwise it came from outside, and has passed through.
	Inside bool
}

// Visitors calls found for each sphere, capsule and box that visits a zone, in an order that the
// simulation must not depend on. It leaves out terrain, the ground and the static shapes.
func (ix *Index) Visitors(zone Probe, mask Layers, found func(Visitor)) {
	if r := zone.Radius; r >= 0 {
		half := widen(zone.HalfAxis)
		p := piece{kind: roundPiece, a: widen(zone.Center), b: half, size: float64(r)}
		ix.visitors(&p, half.abs().narrow().Add(detmath.Vec3{X: r, Y: r, Z: r}), mask, found)
	}
}

// VisitorsOfBox is [Index.Visitors] for a zone that is a box. Its Layers are the mask.
func (ix *Index) VisitorsOfBox(zone Box, found func(Visitor)) {
	if half := zone.HalfSize; min(half.X, half.Y, half.Z) >= 0 {
		axes := basisOf(zone.Rotation)
		p := piece{kind: boxPiece, a: widen(zone.Center), b: widen(half), axes: &axes}
		ix.visitors(&p, axes.extent(half), zone.Layers, found)
	}
}

func (ix *Index) visitors(zone *piece, extent detmath.Vec3, mask Layers, found func(Visitor)) {
	region := search{mask: mask}
	margin := float32(slackAt(zone.a.abs().add(widen(extent)))) // for what a sweep counts as a touch
	if !ix.searchable() || !region.enclose(zone.a.narrow(), zone.a.narrow(), extent.Add(detmath.Vec3{X: margin, Y: margin, Z: margin})) {
		return
	}
	ix.visit(&region, func(s *shape) {
		switch {
		case s.static, s.kind == terrainKind:
		case ix.touches(zone, s):
			found(Visitor{s.id, true})
		case s.from != s.to:
			from := widen(s.from)
			m := mover{segment{from, widen(s.half)}, float64(s.radius), widen(s.to).sub(from), 1}
			if t, _ := zone.sweep(&m); t > 0 && t < 1 {
				found(Visitor{s.id, false})
			}
		}
	})
}

func (ix *Index) touches(zone *piece, s *shape) bool {
	p := ix.pieceOf(s)
	switch {
	case p.kind == roundPiece:
		return zone.nearest(segment{p.a, p.b}).distance <= p.size
	case zone.kind == roundPiece:
		return p.nearest(segment{zone.a, zone.b}).distance <= zone.size
	default:
		return boxesTouch(zone, &p)
	}
}
