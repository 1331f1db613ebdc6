package collision

import (
	"bytes"
	"unsafe"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/scenery"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/views"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

type vec = detmath.Vec3

// farthest bounds a position, so that its square is finite.
const farthest = 1e18

// inRange is false for NaN.
func inRange(v vec) bool { return v.LengthSquared() <= farthest*farthest }

// These types reach a chunk's columns by row number.

type vecs struct{ x, y, z []float32 }

func (c *vecs) get(i int) vec    { return vec{X: c.x[i], Y: c.y[i], Z: c.z[i]} }
func (c *vecs) set(i int, v vec) { c.x[i], c.y[i], c.z[i] = v.X, v.Y, v.Z }

func positionsOf(t views.CoreTransformReadSlices) vecs {
	return vecs{t.PositionX(), t.PositionY(), t.PositionZ()}
}

func previousOf(c views.ColliderSlices) vecs {
	return vecs{c.PreviousX(), c.PreviousY(), c.PreviousZ()}
}

func pathsOf(from, to *vecs, radius []float32, lo, hi int) spatial.Paths {
	return spatial.Paths{
		FromX: from.x[lo:hi], FromY: from.y[lo:hi], FromZ: from.z[lo:hi],
		ToX: to.x[lo:hi], ToY: to.y[lo:hi], ToZ: to.z[lo:hi], Radius: radius[lo:hi],
	}
}

type strides struct {
	tick   []uint32
	length []float32
	jump   vecs
}

func stridesOf(c views.ColliderSlices) strides {
	return strides{c.StrideTick(), c.StrideLength(), vecs{c.StrideJumpX(), c.StrideJumpY(), c.StrideJumpZ()}}
}

func (c *strides) get(i int) cd.Stride {
	return cd.Stride{Tick: c.tick[i], Length: c.length[i], Jump: c.jump.get(i)}
}

func (c *strides) set(i int, s cd.Stride) {
	c.tick[i], c.length[i] = s.Tick, s.Length
	c.jump.set(i, s.Jump)
}

// A colliderChunk is what the queries of colliders have in common.
type colliderChunk interface {
	Entities() ecs.ReadOnly[ecs.Entity]
	Transform() views.CoreTransformReadSlices
	Capsule() (views.CapsuleReadSlices, bool)
	Box() (views.BoxReadSlices, bool)
	Terrain() (views.TerrainReadSlices, bool)
}

// bodies are the columns that make a chunk's colliders. Those that their kind does not use are nil.
type bodies struct {
	kind                 scenery.Kind
	entities             ecs.ReadOnly[ecs.Entity]
	position, axis, half vecs
	w, radius            ecs.ReadOnly[float32]
	layers               ecs.ReadOnly[uint32]
	shapes               ecs.ReadOnly[ecs.TemplateID]
}

func bodiesOf[C colliderChunk](c C, collider views.ColliderReadSlices) bodies {
	at := c.Transform()
	b := bodies{
		entities: c.Entities(), position: positionsOf(at), radius: collider.Radius(), layers: collider.Layers(),
		axis: vecs{at.RotationX(), at.RotationY(), at.RotationZ()}, w: at.RotationW(),
	}
	if terrain, ok := c.Terrain(); ok {
		b.kind, b.shapes = scenery.Terrain, terrain.Shape()
	} else if box, ok := c.Box(); ok {
		b.kind, b.half = scenery.Box, vecs{box.HalfSizeX(), box.HalfSizeY(), box.HalfSizeZ()}
	} else if capsule, ok := c.Capsule(); ok {
		b.kind, b.half = scenery.Capsule, vecs{capsule.HalfAxisX(), capsule.HalfAxisY(), capsule.HalfAxisZ()}
	}
	return b
}

func (c *bodies) get(i int, cache *scenery.Cache) scenery.Body {
	b := scenery.Body{Kind: c.kind, Entity: c.entities[i], Position: c.position.get(i), Radius: c.radius[i], Layers: spatial.Layers(c.layers[i])}
	if c.kind == scenery.Sphere {
		return b
	}
	b.Rotation = detmath.Quat{X: c.axis.x[i], Y: c.axis.y[i], Z: c.axis.z[i], W: c.w[i]}
	if c.kind == scenery.Terrain {
		b.Shape, b.Terrain = c.shapes[i], cache.TerrainOf(b.Entity, c.shapes[i])
	} else {
		b.Half = c.half.get(i)
	}
	return b
}

// leadingTrue counts the flags before the first false one, many at a time.
func leadingTrue(flags []bool) int {
	// Go compares bools one by one, and searches bytes with vector instructions.
	n := bytes.IndexByte(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(flags))), len(flags)), 0)
	if n < 0 {
		return len(flags)
	}
	return n
}
