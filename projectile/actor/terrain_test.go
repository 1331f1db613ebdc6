package actor_test

import (
	"testing"
	"time"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

func TestUnderStateSyncAClientHasADistantGridAndItsChangedTiles(t *testing.T) {
	var terrains collision.Terrains
	lattice, land := cd.DefaultLattice(), cd.DefaultLandscape()
	lattice.Columns, lattice.Rows, land.Terrain.Shape, land.Transform.Position.X = 3, 1, 7, 500
	check(t, terrains.AddTiles(7, lattice, []bool{true, false, true}))
	m := &mirrored{t: t, net: simnet.New(3, simnet.Link{Latency: 50 * time.Millisecond, Loss: 0.2})}
	host, guest := newPeer(t, terrains.Options()...), newPeer(t, terrains.Options()...)
	c := replicate.Config{ViewRadius: 10, Viewpoints: func(dst []detmath.Vec3, _ ecs.Seat) []detmath.Vec3 { return append(dst, detmath.Vec3{}) }}
	c.MaxPlayers = 3
	m.seat(host, c)
	m.seat(guest, replicate.Config{})
	m.run(120)
	w := host.world.Collision
	w.EmitSetTiles(cd.SetTiles{Grid: w.SpawnLandscape(land), Size: detmath.IVec2{X: 1, Y: 1}})
	m.run(60)
	guest.schedule.Step() // it predicts nothing, and so has filled no index
	hit, _ := guest.world.Collision.Colliders().Cast(spatial.Probe{Center: detmath.Vec3{X: 498, Y: 0.5}}, detmath.Vec3{X: 8}, spatial.Filter{Mask: 1})
	equal(t, hit.Time, 0.5)
}
