package spatial

import (
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

type v3 = detmath.Vec3

// dice makes random shapes and paths for one kind of world.
type dice struct {
	detmath.Rand
	name           string
	origin, extent v3
	size           float32 // of a typical shape
	octaves        float32 // by which sizes vary either way
	outliers       bool    // some shapes are enormous or very far away
	lattice        bool    // whole coordinates, so that things touch exactly and tie
}

var worlds = []dice{
	{name: "XY", extent: v3{X: 40, Y: 40}, size: 0.5},
	{name: "XZ", extent: v3{X: 40, Y: 2, Z: 40}, size: 0.5},
	{name: "YZ", extent: v3{X: 1, Y: 40, Z: 40}, size: 0.5, octaves: 1},
	{name: "cube", extent: v3{X: 10, Y: 10, Z: 10}, size: 0.5, octaves: 1},
	{name: "corridor", extent: v3{X: 900}, size: 0.5},
	{name: "sparse", extent: v3{X: 5000, Y: 5000}, size: 0.5},
	{name: "mixed sizes", extent: v3{X: 200, Y: 20, Z: 200}, size: 0.5, octaves: 8},
	{name: "crowded", extent: v3{X: 0.01, Y: 0.01}, size: 0.5},
	{name: "far away", origin: v3{X: -3e6, Y: 1e7, Z: 5e5}, extent: v3{X: 60, Y: 60}, size: 1},
	{name: "tiny", extent: v3{X: 1e-6, Y: 1e-6}, size: 1e-8},
	{name: "huge", extent: v3{X: 1e16, Z: 1e16}, size: 1e14, octaves: 2},
	{name: "outliers", extent: v3{X: 40, Y: 5, Z: 40}, size: 0.5, outliers: true},
	{name: "lattice", extent: v3{X: 20, Y: 20}, size: 2, lattice: true},
}

func (d *dice) number(limit float32) float32 {
	f := d.Range(-limit, limit)
	if d.lattice {
		return float32(detmath.ToInt[int32](f))
	}
	return f
}

func (d *dice) vector(limit v3) v3 {
	return v3{X: d.number(limit.X), Y: d.number(limit.Y), Z: d.number(limit.Z)}
}

func (d *dice) cube(size float32) v3 { return d.vector(v3{X: size, Y: size, Z: size}) }

func (d *dice) place() v3 {
	if d.outliers && d.IntN(50) == 0 {
		return d.cube(detmath.Pow(10, d.Range(2, 17)))
	}
	return d.origin.Add(d.vector(d.extent))
}

func (d *dice) scale() float32 {
	if d.outliers && d.IntN(200) == 0 {
		return detmath.Pow(10, d.Range(1, 9))
	}
	return d.size * detmath.Pow(2, d.Range(-d.octaves, d.octaves))
}

func (d *dice) shape(id uint64) any {
	at, size, layers := d.place(), d.scale(), Layers(1+d.IntN(3))
	switch d.IntN(3) {
	case 0:
		return Sphere{id, at, at.Add(d.cube(size)), abs(d.number(size)), layers}
	case 1:
		return Capsule{id, at, at.Add(d.cube(size)), d.cube(size), abs(d.number(size)), layers}
	}
	box := Box{ID: id, Center: at, HalfSize: widen(d.cube(2 * size)).abs().narrow(), Layers: layers}
	if !d.lattice && d.IntN(2) == 0 {
		box.Rotation = detmath.QuatAxisAngle(d.cube(1), d.number(3))
	}
	return box
}

// shapes returns n shapes, of which some share an ID.
func (d *dice) shapes(n int) []any {
	shapes := make([]any, n)
	for i := range shapes {
		shapes[i] = d.shape(uint64(d.IntN(4 * n)))
	}
	return shapes
}

// path returns a short path, often beside one of ix's shapes.
func (d *dice) path(ix *Index) Path {
	size := d.scale()
	path := Path{From: d.place(), Mask: Layers(1 + d.IntN(3))}
	if d.IntN(2) == 0 {
		path.From = ix.shapes[d.IntN(ix.Len())].to.Add(d.cube(3 * size))
	}
	path.To = path.From.Add(d.cube(size))
	if d.IntN(2) == 0 {
		path.Radius = abs(d.number(size))
	}
	path.Start = [...]float32{0, 0, 0.25, 1}[d.IntN(4)]
	return path
}

func add(ix *Index, s any) bool {
	switch s := s.(type) {
	case Sphere:
		return ix.AddSphere(s)
	case Capsule:
		return ix.AddCapsule(s)
	}
	return ix.AddBox(s.(Box))
}

func rebuild(ix *Index, reach float32, shapes ...any) *Index {
	ix.Reset()
	for _, s := range shapes {
		add(ix, s)
	}
	ix.Build(reach)
	return ix
}

func indexOf(shapes ...any) *Index { return rebuild(new(Index), 1, shapes...) }

func (p *Paths) add(path Path) {
	p.FromX, p.FromY, p.FromZ = append(p.FromX, path.From.X), append(p.FromY, path.From.Y), append(p.FromZ, path.From.Z)
	p.ToX, p.ToY, p.ToZ = append(p.ToX, path.To.X), append(p.ToY, path.To.Y), append(p.ToZ, path.To.Z)
	p.Radius = append(p.Radius, path.Radius)
}
