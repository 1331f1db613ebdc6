package view

import (
	"cmp"
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// This file draws the module collision. schema/modules/collision.yaml describes what it reads.

// A pose is an entity's position, and its own axes in space.
type pose struct {
	position vec
	axes     [3]vec
}

func poseOf(transform loose) pose {
	rotation := transform.get("Rotation")
	axis := rotation.vec()
	q := detmath.Quat{X: float32(axis[0]), Y: float32(axis[1]), Z: float32(axis[2]), W: float32(rotation.get("W").float())}.Normalize()
	p := pose{position: transform.get("Position").vec()}
	for i, unit := range [3]detmath.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		turned := q.Rotate(unit)
		p.axes[i] = vec{float64(turned.X), float64(turned.Y), float64(turned.Z)}
	}
	return p
}

func (p pose) turn(v vec) vec {
	return p.axes[0].times(v[0]).plus(p.axes[1].times(v[1])).plus(p.axes[2].times(v[2]))
}

// drawColliders draws the static ones and the terrains whatever the search, since they are the scenery.
func (s *sketch) drawColliders() {
	transform, box, capsule := s.fragmentReader("core.Transform"), s.fragmentReader("collision.Box"), s.fragmentReader("collision.Capsule")
	collider, trigger := s.fragmentReader("collision.Collider"), s.fragmentReader("collision.Trigger")
	outline := func(style string, e ecs.Entity, radius loose) {
		if b := box(e); b.exists() {
			s.drawBox(style, poseOf(transform(e)), b.get("HalfSize").vec())
		} else if c := capsule(e); c.exists() {
			p := poseOf(transform(e))
			half := p.turn(c.get("HalfAxis").vec())
			s.shape(style, radius.float(), s.project(p.position.plus(half.times(-1))), s.project(p.position.plus(half)))
		} else {
			s.shape(style, radius.float(), s.project(transform(e).get("Position").vec()))
		}
	}
	s.drawGround()
	var terrains []ecs.Entity
	for i := range s.tables {
		switch {
		case !s.has(i, "core.Transform") || !s.has(i, "collision.Collider"):
		case s.has(i, "collision.Terrain"):
			terrains = append(terrains, s.store.TableEntities(i)...)
		case s.has(i, "collision.Static"):
			for _, e := range s.store.TableEntities(i) {
				outline("static", e, collider(e).get("Radius"))
			}
		default:
			for _, e := range s.matches(s.query, i) {
				outline("collider", e, collider(e).get("Radius"))
			}
		}
		if s.has(i, "core.Transform") && s.has(i, "collision.Trigger") {
			for _, e := range s.matches(s.query, i) {
				outline("trigger", e, trigger(e).get("Radius"))
			}
		}
	}
	s.drawTerrains(terrains)
}

// drawBox goes round the box's shadow, whose edges are its own in the order of their angles.
func (s *sketch) drawBox(style string, p pose, half vec) {
	if min(half[0], half[1], half[2]) < 0 {
		return
	}
	corner, edges := s.project(p.position), make([]point, 0, 3)
	for i, axis := range p.axes {
		edge := s.project(axis.times(2 * half[i]))
		if edge.y < 0 || edge.y == 0 && edge.x < 0 {
			edge = edge.times(-1)
		}
		corner, edges = corner.plus(edge.times(-0.5)), append(edges, edge)
	}
	slices.SortFunc(edges, func(a, b point) int {
		return cmp.Compare(math.Atan2(math.Abs(a.y), a.x), math.Atan2(math.Abs(b.y), b.x))
	})
	var corners [6]point
	for i := range corners {
		corners[i], corner = corner, corner.plus(edges[i%3].times(float64(1-i/3*2)))
	}
	s.shape(style, 0, corners[:]...)
}

// drawGround draws the plane only where the map sees it from the side, as in a 2D game.
func (s *sketch) drawGround() {
	ground := s.singleton("collision.Ground")
	normal := s.project(ground.get("Normal").vec())
	if ground.get("Layers").bits() == 0 || math.Hypot(normal.x, normal.y) < 0.999 {
		return
	}
	middle := point{s.box.Left + s.box.Right, s.box.Bottom + s.box.Top}.times(0.5)
	foot := middle.plus(normal.times(ground.get("Height").float() - normal.x*middle.x - normal.y*middle.y))
	along := point{normal.y, -normal.x}.times(math.Hypot(s.box.Right-s.box.Left, s.box.Top-s.box.Bottom))
	s.shape("static", 0, foot.plus(along.times(-1)), foot.plus(along))
}

func (s *sketch) drawTerrains(entities []ecs.Entity) {
	if len(entities) == 0 {
		return
	}
	transform, terrain := s.fragmentReader("core.Transform"), s.fragmentReader("collision.Terrain")
	shapes, n := s.listReader("collision.Shapes")
	byName := map[uint64]int{}
	for i := range n {
		byName[shapes(i).get("Name").bits()] = i
	}
	patches := s.tilePatches()
	for _, e := range entities {
		i, found := byName[terrain(e).get("Shape").bits()]
		switch shape, p := shapes(i), poseOf(transform(e)); {
		case n == 0:
			s.note("terrain is an asset, which this state lacks")
		case !found:
		case shape.get("Form").is("Mesh"):
			s.drawMesh(shape, p)
		case shape.get("Form").is("Heightfield"):
			s.drawHeightfield(shape, p)
		default:
			s.drawTiles(shape, p, e, patches)
		}
	}
}

func latticeOf(shape loose, p pose) lattice {
	l := shape.get("Lattice")
	cell, along := l.get("Cell").vec(), p.axes[1]
	if l.get("Plane").is("XZ") {
		along = p.axes[2]
	}
	return lattice{p.position, p.axes[0].times(cell[0]), along.times(cell[1]), l.get("Columns").index(), l.get("Rows").index()}
}

// patchSide is that of a block of tiles.
const patchSide = 8

type (
	block struct {
		grid uint64
		x, y int
	}
	patch struct{ changed, solid uint64 }
)

func (s *sketch) tilePatches() map[block]patch {
	patches, read := map[block]patch{}, s.fragmentReader("collision.TilePatch")
	for i := range s.tables {
		if !s.has(i, "collision.TilePatch") {
			continue
		}
		for _, e := range s.store.TableEntities(i) {
			p := read(e)
			patches[block{p.get("Grid").bits(), p.get("X").index(), p.get("Y").index()}] = patch{p.get("Changed").bits(), p.get("Solid").bits()}
		}
	}
	return patches
}

func (s *sketch) drawTiles(shape loose, p pose, e ecs.Entity, patches map[block]patch) {
	tiles, _ := s.listReader("collision.Tiles")
	l, first := latticeOf(shape, p), shape.get("First").index()
	s.raster("tiles", l, func(column, row int) byte {
		solid := tiles(first+row*l.columns+column).bits() != 0
		bit := uint64(1) << (row%patchSide*patchSide + column%patchSide)
		if patch := patches[block{e.Bits(), column / patchSide, row / patchSide}]; patch.changed&bit != 0 {
			solid = patch.solid&bit != 0
		}
		if solid {
			return 255
		}
		return 0
	})
}

// drawHeightfield shades each cell by the height of its middle.
func (s *sketch) drawHeightfield(shape loose, p pose) {
	const samples = 1024
	if !s.spend(samples) {
		return
	}
	heights, _ := s.listReader("collision.Heights")
	l, first, count := latticeOf(shape, p), shape.get("First").index(), shape.get("Count").index()
	low, high := math.Inf(1), math.Inf(-1)
	for i := 0; i < count; i += count/samples + 1 {
		height := heights(first + i).float()
		low, high = min(low, height), max(high, height)
	}
	width := l.columns
	l.columns, l.rows = max(l.columns-1, 0), max(l.rows-1, 0)
	s.raster("heights", l, func(column, row int) byte {
		i := first + row*width + column
		return shadeOf(((heights(i).float()+heights(i+width+1).float())/2 - low) / (high - low))
	})
}

func (s *sketch) drawMesh(shape loose, p pose) {
	corners, n := s.listReader("collision.Corners")
	first := shape.get("First").index()
	for i, end := first, min(first+shape.get("Count").index(), n); i+3 <= end && s.spend(1); i += 3 {
		var triangle [3]point
		for k := range triangle {
			triangle[k] = s.project(p.position.plus(p.turn(corners(i + k).vec())))
			s.include(triangle[k])
		}
		s.shape("mesh", 0, triangle[:]...)
	}
}
