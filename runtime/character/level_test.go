package character_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A level is a closed room with things in it, both as colliders and as the test's own solids.
type level struct {
	*scene
	*rand.Rand
	terrains collision.Terrains
	// builders make the colliders, once the world has the terrains.
	builders []func()
	solids   []solid
	// bounds are planes through the room's walls, which are thin. A character is on their inner sides.
	bounds []bound
	// land gives the height of a heightfield.
	land func(x, y float64) float64
}

type bound struct{ through, inward point }

const roomHalf, roomHeight = 5, 6

var zenith = point{2: 1}

func (l *level) between(lo, hi float64) float64 { return lo + (hi-lo)*l.Float64() }

func (l *level) direction() point {
	return point{l.NormFloat64(), l.NormFloat64(), l.NormFloat64()}.unit()
}

func (l *level) somewhere(height float64) point {
	return point{l.between(-roomHalf, roomHalf), l.between(-roomHalf, roomHalf), l.between(0, height)}
}

func (l *level) addBox(center, half, axis point, angle float64) {
	l.solids = append(l.solids, boxSolid(center, half, axis, angle))
	l.builders = append(l.builders, func() { l.turnedBox(center.vec(), half.vec(), l.turn(axis.vec(), angle)) })
}

// addTerrain places the shape that add makes, turned about the zenith. Its own axes have Z up.
func (l *level) addTerrain(origin point, angle float64, add func(ecs.TemplateID) error) {
	name := ecs.TemplateID(len(l.builders) + 1)
	if err := add(name); err != nil {
		panic(err)
	}
	l.builders = append(l.builders, func() {
		land := collisiondata.DefaultLandscape()
		land.Terrain.Shape, land.Transform.Position, land.Transform.Rotation = name, l.toWorld(origin.vec()), l.turn(zenith.vec(), angle)
		if l.yUp {
			land.Transform.Rotation = land.Transform.Rotation.Mul(l.turn(east, -math.Pi/2))
		}
		l.Collision.SpawnLandscape(land)
	})
}

// addFan adds a mesh of the triangles that share the first corner.
func (l *level) addFan(corners ...point) {
	var vertices []v3
	var indexes []uint32
	for i, c := range corners {
		if vertices = append(vertices, c.vec()); i >= 2 {
			l.solids, indexes = append(l.solids, triangleSolid(corners[0], corners[i-1], c)), append(indexes, 0, uint32(i-1), uint32(i))
		}
	}
	l.addTerrain(point{}, 0, func(name ecs.TemplateID) error { return l.terrains.AddMesh(name, vertices, indexes) })
}

func (l *level) addTiles(origin point, angle float64, columns, rows int, cell, top, density float64) {
	lattice, filled := collisiondata.DefaultLattice(), make([]bool, columns*rows)
	lattice.Columns, lattice.Rows, lattice.Bottom, lattice.Top = uint16(columns), uint16(rows), 0, float32(top)
	lattice.Cell.X, lattice.Cell.Y = float32(cell), float32(cell)
	for i := range filled {
		if filled[i] = l.Float64() < density; filled[i] {
			center := point{(float64(i%columns) + 0.5) * cell, (float64(i/columns) + 0.5) * cell, top / 2}.turned(zenith, angle)
			l.solids = append(l.solids, boxSolid(origin.plus(1, center), point{cell / 2, cell / 2, top / 2}, zenith, angle))
		}
	}
	l.addTerrain(origin, angle, func(name ecs.TemplateID) error { return l.terrains.AddTiles(name, lattice, filled) })
}

func (l *level) addLand(roughness float64) {
	const side, cell, start = 13, 1.5, -9
	lattice, heights := collisiondata.DefaultLattice(), make([]float32, side*side)
	lattice.Columns, lattice.Rows, lattice.Cell.X, lattice.Cell.Y = side, side, cell, cell
	for i := range heights {
		heights[i] = float32(l.between(0, roughness))
	}
	corner := func(x, y int) point {
		return point{start + cell*float64(x), start + cell*float64(y), float64(heights[y*side+x])}
	}
	for i := range (side - 1) * (side - 1) {
		x, y := i%(side-1), i/(side-1)
		l.solids = append(l.solids, triangleSolid(corner(x, y), corner(x+1, y), corner(x+1, y+1)), triangleSolid(corner(x, y), corner(x+1, y+1), corner(x, y+1)))
	}
	l.land = func(x, y float64) float64 {
		column, u := math.Modf((x - start) / cell)
		row, v := math.Modf((y - start) / cell)
		height := func(right, up int) float64 { return corner(int(column)+right, int(row)+up)[2] }
		if u > v {
			return (1-u)*height(0, 0) + (u-v)*height(1, 0) + v*height(1, 1)
		}
		return (1-v)*height(0, 0) + (v-u)*height(0, 1) + u*height(1, 1)
	}
	l.addTerrain(point{start, start, 0}, 0, func(name ecs.TemplateID) error { return l.terrains.AddHeightfield(name, lattice, heights) })
}

// addRoom has a floor, a ceiling, and four walls that are not quite square to each other, each of any kind.
func (l *level) addRoom() {
	l.bounds = []bound{{point{}, zenith}, {point{2: roomHeight}, point{2: -1}}}
	l.addFan(point{-9, -9, roomHeight}, point{9, -9, roomHeight}, point{9, 9, roomHeight}, point{-9, 9, roomHeight})
	switch l.IntN(4) {
	case 0:
		l.addBox(point{2: -0.001}, point{9, 9, 0.001}, zenith, l.Float64())
	case 1:
		l.addFan(point{}, point{-9, -9, 0}, point{9, -9, 0}, point{9, 9, 0}, point{-9, 9, 0}, point{-9, -9, 0})
	case 2:
		l.addTiles(point{-9, -9, -0.25}, 0, 9, 9, 2, 0.25, 1)
	default:
		l.addLand(l.between(0.2, 3))
	}
	for i := range 4 {
		angle := float64(i)*math.Pi/2 + float64(l.IntN(2))*l.between(-0.2, 0.2)
		out, along := point{0: 1}.turned(zenith, angle), point{1: 1}.turned(zenith, angle)
		foot := point{2: -1}.plus(roomHalf, out)
		l.bounds = append(l.bounds, bound{foot, point{}.minus(out)})
		switch from, to := foot.plus(-9, along), foot.plus(9, along); l.IntN(3) {
		case 0:
			l.addBox(foot, point{0.0005, 9, 9}, zenith, angle)
		case 1:
			l.addFan(from, to, to.plus(9, zenith), from.plus(9, zenith))
		default:
			l.addTiles(from, angle, 1, 36, 0.5, 9, 1)
		}
	}
}

func newLevel(t *testing.T, seed uint64) *level {
	l := &level{Rand: rand.New(rand.NewPCG(seed, 1)), land: func(_, _ float64) float64 { return 0 }}
	l.addRoom()
	for range l.IntN(20) {
		at, half := l.somewhere(1.5), point{l.between(0.1, 2), l.between(0.1, 2), l.between(0.02, 0.7)}
		switch l.IntN(7) {
		case 0:
			l.addBox(at, half, zenith, 0)
		case 1:
			l.addBox(point{at[0], at[1], 0}, half, zenith, l.between(0, 7))
		case 2:
			l.addBox(at, half, l.direction(), l.between(0, 7))
		case 3:
			l.addBox(at, point{half[0], 0.0005, half[1]}, l.direction(), l.between(0, 2))
		case 4:
			l.addTiles(point{at[0], at[1], 0}, float64(l.IntN(2))*l.between(0, 7), 4, 4, l.between(0.3, 1.2), 2*half[2], 0.5)
		default:
			l.addFan(at, at.plus(2, l.direction()), at.plus(2, l.direction()), at.plus(2, l.direction()))
		}
	}
	l.scene = newScene(t, append(l.terrains.Options(), ecs.WithTickRate([]int{20, 60}[l.IntN(2)]))...)
	if l.IntN(2) == 0 {
		l.turnYUp().flat = l.IntN(3) == 0
	}
	for _, build := range l.builders {
		build()
	}
	return l
}

// fault says what is wrong with a capsule's place, or returns "".
func (l *level) fault(c capsule, others []*player) string {
	if i := slices.IndexFunc(l.bounds, func(b bound) bool { return !(c.center.minus(b.through).dot(b.inward) > 0) }); i >= 0 {
		return fmt.Sprint("beyond wall ", i)
	}
	if c.center[2] < l.land(c.center[0], c.center[1]) {
		return "under the land"
	}
	if i := slices.IndexFunc(l.solids, c.overlaps); i >= 0 {
		return fmt.Sprint("inside solid ", i)
	}
	if i := slices.IndexFunc(others, func(p *player) bool { return c.overlaps(p.solid()) }); i >= 0 {
		return fmt.Sprint("inside character ", i)
	}
	return ""
}
