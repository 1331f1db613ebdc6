# Package collisiondata is generated from the built-in module collision: colliders, terrain, their index and triggers.
# Its units are metres and seconds.
package: collisiondata
module: collision
imports: [core]
constructor: github.com/ecsgen/ecsgen/runtime/collision.NewSystems
views: github.com/ecsgen/ecsgen/runtime/collision/internal/views

# AfterLast sees the world as a tick leaves it.
phases: [Last, AfterLast]

constants:
  # HistoryPoses is how many poses a History holds, which is one for each tick of half a second at up to 64 ticks a second.
  HistoryPoses: 35

enums:
  # Form is what a terrain is made of.
  Form: [Tiles, Heightfield, Mesh]
  # Plane is the one that a tile grid or a heightfield lies in. Heights are along the third axis.
  Plane: [XY, XZ]

structs:
  # Stride is what is remembered of something fast, to tell its next move from a teleport.
  Stride:
    fields:
      # Tick is the low half of the tick whose move is compared with the rest. On any other, the rest counts as zero.
      Tick: uint32
      # Length is that of the last move that was no teleport.
      Length: float32
      # Jump is the last tick's move, if that was taken for a teleport.
      Jump: vec3
  # Pose is a collider at the end of a tick.
  Pose:
    fields:
      Position: vec3
      Rotation: quat
      # Half is a capsule's HalfAxis or a box's HalfSize.
      Half: vec3
      Radius: float32
      Layers: uint32
  # Lattice places the tiles of a grid, or the samples of a heightfield. They begin at the origin, and are listed row by row.
  Lattice:
    fields:
      # Columns follow each other along X, and Rows along the Plane's other axis.
      Columns: uint16
      Rows: uint16
      # Cell is the distance from one column to the next, and from one row to the next.
      Cell: {type: vec2, default: [1, 1]}
      Plane: Plane
      # Bottom and Top are the heights between which a tile is solid. By default nothing passes over or under it.
      Bottom: {type: float32, default: -100000}
      Top: {type: float32, default: 100000}
  # TerrainShape says where the numbers of one terrain are.
  TerrainShape:
    fields:
      # Name is what a Terrain refers to it by.
      Name: template
      Form: Form
      Lattice: Lattice
      # First and Count are its part of the asset Tiles, Heights or Corners.
      First: uint32
      Count: uint32

fragments:
  # Collider is what is hit and found: a sphere around the entity's position, unless it has a Terrain, a Box or a Capsule.
  # Transform's Scale does not change it.
  Collider:
    was: projectile.Collider
    fields:
      Radius: {type: float32, default: 0.5}
      # Layers has a bit for each layer that it is on.
      Layers: {type: uint32, default: 1}
      Team: uint8
      # Obstacle blocks shots of every team, whatever their pierce budget. Only those whose Sides include it damage it.
      Obstacle: bool
      # Previous is where it was last indexed, if Tracked.
      Previous: vec3
      # Tracked is set by the module. Clearing it makes the next move a teleport, however short it is.
      Tracked: bool
      # TopSpeed is a speed that it can reach at once. No move within that is taken for a teleport.
      TopSpeed: float32
      # Stride is set by the module.
      Stride: Stride
  # Capsule stretches a Collider or a Trigger along a segment, which Transform's Rotation turns.
  Capsule:
    was: projectile.Capsule
    fields:
      # HalfAxis leads from the position to one end.
      HalfAxis: {type: vec3, default: [0, 0, 0.5]}
  # Box makes a Collider or a Trigger a box, which Transform's Rotation turns. Its movement is not swept.
  Box:
    was: projectile.Box
    fields:
      HalfSize: {type: vec3, default: [0.5, 0.5, 0.5]}
  # Terrain makes a Collider a tile grid, a heightfield or a mesh, which Transform places and turns. Its movement is not swept.
  Terrain:
    fields:
      # Shape is the Name of one of the Shapes.
      Shape: template
  # Static says that a Collider seldom changes. It is indexed only when one does, is not swept, and sets off no Trigger.
  Static: {}
  # History has a Collider keep its recent poses, so that queries and projectiles can meet it where a player saw it.
  # It does nothing for a Terrain, or for one that is Static.
  History:
    fields:
      # Seconds is how far back it reaches. An older moment gets the oldest pose.
      Seconds: {type: float32, default: 0.5, range: [0, 60]}
      # Ticks counts those since it appeared or teleported. It and the rest are set by the module.
      Ticks: uint16
      # Last is the tick of the newest pose, and Every how many ticks apart the poses are.
      Last: uint64
      Every: uint16
      # Seat owns it or an ancestor, and sees it in the present.
      Seat: {type: uint8, default: 255}
      Stride: Stride
      Poses: {type: Pose, count: HistoryPoses}
  # TilePatch is set by the module, and holds the changes to a block of 8 by 8 tiles.
  TilePatch:
    fields:
      Grid: {type: entity, relation: despawn, inverse: TilePatches}
      # X and Y count blocks.
      X: uint16
      Y: uint16
      # Changed and Solid have a bit for each tile, row by row.
      Changed: uint64
      Solid: uint64
  # Trigger reports the colliders that enter and leave a sphere around the entity's position, unless it has a Box or a Capsule.
  Trigger:
    fields:
      Radius: {type: float32, default: 0.5}
      # Mask has a bit for each layer of colliders that it reports.
      Mask: {type: uint32, default: 0xffffffff}
  # Presence is set by the module, and says that a collider is in a trigger.
  Presence:
    fields: &visit
      Trigger: entity
      Visitor: entity

singletons:
  # Gravity pulls on what falls. Up is its opposite, or Z if it is zero.
  Gravity:
    was: projectile.Gravity
    fields:
      Acceleration: {type: vec3, default: [0, 0, -9.8]}
  # Ground is an endless obstacle: all points p for which dot(p, Normal) is at most Height.
  Ground:
    was: projectile.Ground
    fields:
      # Layers has a bit for each layer that it is on. With none there is no ground.
      Layers: uint32
      # Normal has length 1.
      Normal: {type: vec3, default: [0, 0, 1]}
      Height: float32
  # Teleport says how far a collider or a target may go in one tick from rest. A longer move is a teleport,
  # unless it was moving about as fast already.
  Teleport:
    fields:
      Distance: {type: float32, default: 2}
      # Speed allows a longer move where ticks are long.
      Speed: {type: float32, default: 20}
  # Attached is set by the module.
  Attached:
    fields:
      # Colliders says whether any collider has a parent on this tick, and Triggers whether any trigger has.
      Colliders: bool
      Triggers: bool

events:
  # SetTiles has a rectangle of a tile grid made solid or empty when the next tick begins. What is off the grid is left out.
  SetTiles:
    fields:
      Grid: entity
      # At is its lowest column and row, and Size how many it has of each.
      At: ivec2
      Size: {type: ivec2, default: [1, 1]}
      Solid: bool
  # Entered reports that a collider has come to touch a trigger.
  Entered:
    identity: [Trigger, Visitor]
    fields: *visit
  # Exited follows each Entered, once they no longer touch. Either entity may be dead by then.
  Exited:
    identity: [Trigger, Visitor]
    fields: *visit

assets:
  # Shapes lists the terrains, whose numbers are in the next three.
  Shapes: {type: TerrainShape}
  # Tiles says which tiles are solid.
  Tiles: {type: bool}
  # Heights holds the samples of heightfields.
  Heights: {type: float32}
  # Corners holds three for each triangle of a mesh.
  Corners: {type: vec3}

resources:
  # Colliders holds the ground, and every collider under its entity's Bits: where it was at the last of IndexEarly, IndexUpdated and IndexColliders.
  Colliders: {type: github.com/ecsgen/ecsgen/runtime/spatial.Index, was: projectile.Colliders}
  # Found is room for the results of queries, for any system that is not parallel.
  Found: {type: github.com/ecsgen/ecsgen/runtime/spatial.Results, was: projectile.Found}
  # Reach is what IndexColliders tunes Colliders to. It is set by a module that culls many paths, and changes no result.
  Reach: {type: github.com/ecsgen/ecsgen/runtime/spatial.Reach}
  # Scenery is the static colliders, the terrains and a copy of each History.
  Scenery: {type: github.com/ecsgen/ecsgen/runtime/collision/internal/scenery.Cache, private: true}

archetypes:
  # Wall is a box that stands still and blocks projectiles.
  Wall:
    was: projectile.Wall
    fragments: [core.Transform, Collider, Box, Static]
    defaults: {Collider: {Obstacle: true}}
  # Landscape is a terrain that stands still and blocks projectiles.
  Landscape:
    fragments: [core.Transform, Collider, Terrain, Static]
    defaults: {Collider: {Obstacle: true}}
  # Zone is a trigger and nothing else.
  Zone: {fragments: [core.Transform, Trigger]}
  # Patch is spawned by the module for each block of a tile grid that is changed.
  Patch: {fragments: [TilePatch]}
  # Visit is spawned by the module for each collider in each trigger.
  Visit: {fragments: [Presence]}

marks:
  extents: [Collider.Radius, Capsule.HalfAxis, Box.HalfSize]
  fragments:
    Terrain: {always: true}
    TilePatch: {always: true}

systems:
  # NoteColliders notes where new colliders begin the tick, so that the speed of their first move is known.
  NoteColliders:
    phase: First
    read: [core.Transform]
    write: [Collider]
    without: [core.LocalTransform, Static]
  # EditTiles keeps each SetTiles in the patches of its grid.
  EditTiles:
    phase: First
    read: [SetTiles, TilePatch, Shapes]
    lookup: {read: [Terrain], write: [TilePatch]}
    spawn: [Patch]
  # IndexEarly fills Colliders with the colliders where they begin the tick, if a system needs it before IndexUpdated.
  IndexEarly:
    was: projectile.ClearColliders
    phase: First
    read: [core.Transform, Collider, Teleport, Ground, Shapes, Tiles, Heights, Corners]
    optional: &moving [Capsule, Box, Terrain, History, core.LocalTransform]
    without: [Static]
    write: [Colliders, Scenery]
    queries: &scenery
      Statics: {read: [core.Transform, Collider], optional: [Capsule, Box, Terrain, core.LocalTransform], with: [Static]}
      Patches: {read: [TilePatch]}
    lookup: [core.Transform, core.LocalTransform, core.Parent]
  # IndexUpdated fills Colliders with the colliders where phase Update left them, if a system needs it before IndexColliders.
  IndexUpdated:
    phase: Physics
    read: [core.Transform, Collider, Teleport, Ground, Shapes, Tiles, Heights, Corners]
    optional: *moving
    without: [Static]
    write: [Colliders, Scenery]
    queries: *scenery
    lookup: [core.Transform, core.LocalTransform, core.Parent]
  # FindAttached notes whether any collider or trigger has a parent.
  FindAttached:
    phase: Physics
    write: [Attached]
    queries:
      Hitboxes: {with: [Collider, core.Parent]}
      Zones: {with: [Trigger, core.Parent]}
  # PlaceColliders does what core's PlaceChildren does, so that children are indexed where they are on this tick.
  # A system of this phase that moves colliders should run before it.
  PlaceColliders:
    phase: Physics
    strict: true
    when: Attached.Colliders || Attached.Triggers
    with: [core.Parent]
    read: [Teleport]
    queries:
      Hitboxes: {with: [Collider, core.LocalTransform, core.Parent], without: [Static]}
    lookup: {read: [core.Parent, core.LocalTransform], write: [core.Transform, Collider]}
  # IndexColliders fills Colliders with each collider's movement since the last tick, unless that is a teleport.
  IndexColliders:
    was: projectile.IndexColliders
    phase: Physics
    strict: true
    read: [core.Transform, Teleport, Ground, Shapes, Tiles, Heights, Corners]
    optional: [Capsule, Box, Terrain, History]
    without: [Static]
    write: [Collider, History, Colliders, Reach, Scenery]
    queries: *scenery
  # WatchTriggers compares who is in each trigger with who was.
  WatchTriggers:
    phase: Physics
    read: [core.Transform, Trigger, Colliders]
    optional: [Capsule, Box]
    queries:
      Visits: {read: [Presence]}
    lookup: [core.Parent]
    emit: [Entered, Exited]
    spawn: [Visit]
    despawn: true
  # KeepHistory adds the pose that each collider ends the tick in to its History.
  KeepHistory:
    phase: AfterLast
    read: [core.Transform, Collider, Teleport]
    write: [History]
    optional: [Capsule, Box, Terrain]
    without: [Static]
    lookup: [core.Parent]
