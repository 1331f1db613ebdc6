# Package projectiledata is generated from the built-in module projectile: shots that fly, hit colliders and expire.
# Its units are metres and seconds.
package: projectiledata
module: projectile
imports: [core]
constructor: github.com/ecsgen/ecsgen/projectile.NewSystems

enums:
  # Reason says what caused an event.
  Reason:
    # The projectile was spawned.
    - Launch
    # It touched a collider.
    - Contact
    # Its time ran out.
    - Lifespan
    # One of its numbers was NaN, infinite or out of range.
    - Invalid

fragments:
  # Shot is who fired a projectile and what it does. A tick in which it passes nothing does not read it.
  Shot:
    layout: packed
    fields:
      # Instigator is never hit by this shot.
      Instigator: entity
      # Template is the archetype or template that it was spawned from, and is passed on to the events.
      Template: {type: template, default: self}
      # Damage is passed on to the events. The game applies it.
      Damage: {type: float32, default: 1}
      # Lifespan is read at launch and rounded to whole ticks, at least one. 0 means no limit.
      Lifespan: {type: float32, default: 10}
      # Mask has a bit for each layer of colliders that it can hit.
      Mask: {type: uint32, default: 0xffffffff}
  # Flight is a projectile's velocity and size. The game may change both at any time.
  Flight:
    fields:
      Velocity: vec3
      Radius: float32
  # Arc makes a projectile move by its velocity and fall under Gravity.
  Arc:
    fields:
      GravityScale: {type: float32, default: 1}
  # Progress is set at launch and kept up by the module.
  Progress:
    fields:
      # Previous is where this tick's path began.
      Previous: vec3
      # TicksLeft is how many more ticks it flies. 0 means no limit.
      TicksLeft: uint32
      # Ending is 1 during its last tick, and otherwise 0.
      Ending: uint8
  # Launching marks a projectile from its spawn until Launch has seen it.
  Launching: {}
  # Collider is a sphere around an entity's position that projectiles hit. Transform's Scale does not change it.
  Collider:
    fields:
      Radius: {type: float32, default: 0.5}
      # Layers has a bit for each layer that it is on.
      Layers: {type: uint32, default: 1}
      # Previous is where it was last indexed, if Tracked.
      Previous: vec3
      # Tracked is set by the module. Clear it after a teleport, or the collider is hit along the way.
      Tracked: bool

singletons:
  # Gravity pulls on every projectile that has an Arc.
  Gravity:
    fields:
      Acceleration: {type: vec3, default: [0, 0, -9.8]}

events:
  # Spawned reports a launch, from Point and in the direction Normal.
  Spawned:
    identity: [Projectile]
    fields: &report
      Projectile: entity
      Instigator: entity
      Victim: entity
      Template: template
      Damage: float32
      Point: vec3
      Normal: vec3
      Reason: Reason
  # Hit reports a contact. Point is on the victim's surface, and Normal points out of it.
  Hit:
    identity: [Projectile, Victim]
    fields: *report
  # Died reports a projectile's end. After a contact it repeats the Hit.
  Died:
    identity: [Projectile]
    fields: *report

resources:
  # Colliders holds every collider under its entity's Bits, from IndexColliders to the end of the tick.
  Colliders: {type: github.com/ecsgen/ecsgen/runtime/spatial.Index}

archetypes:
  # Ballistic is a projectile that flies under gravity. A game's own archetypes start from it.
  Ballistic:
    fragments: [core.Transform, Shot, Flight, Arc, Progress, Launching]

systems:
  # ClearColliders empties the index, so that a system that reads it early finds the same after a restore as without one.
  ClearColliders:
    phase: First
    write: [Colliders]
  # Launch starts each new projectile, or despawns it if its values are unusable.
  Launch:
    phase: Physics
    with: [Launching]
    read: [core.Transform, Shot, Flight]
    optional: [Arc]
    write: [Progress]
    emit: [Spawned, Died]
    despawn: true
    remove: [Launching]
  # Age begins each projectile's path for this tick, and counts its life down.
  Age:
    phase: Physics
    read: [core.Transform]
    write: [Progress]
    without: [Launching]
    kernel: |
      Progress.Previous = Transform.Position
      Progress.Ending = 0
      if Progress.TicksLeft == 1 {
        Progress.Ending = 1
      }
      Progress.TicksLeft -= min(Progress.TicksLeft, 1)
  # Fly moves by the tick's mean velocity, so a projectile stays on its parabola at any tick rate.
  Fly:
    phase: Physics
    read: [Arc, Gravity]
    write: [core.Transform, Flight, Progress]
    without: [Launching]
    kernel: |
      gain := (Gravity.Acceleration * dt) * Arc.GravityScale
      Transform.Position += (Flight.Velocity + gain*0.5) * dt
      Flight.Velocity += gain
      if !(dot(Transform.Position, Transform.Position) <= 1e36) {
        Progress.Ending = 1
      }
  # IndexColliders fills Colliders with each collider's movement since the last tick.
  IndexColliders:
    phase: Physics
    read: [core.Transform]
    write: [Collider, Colliders]
    queries:
      Projectiles: {read: [core.Transform, Flight, Progress]}
  # Sweep finds each projectile's first contact along this tick's path, and then those whose time is up.
  Sweep:
    phase: Physics
    parallel: true
    read: [Shot, Flight, Progress, Colliders]
    write: [core.Transform]
    without: [Launching]
    emit: [Hit, Died]
  # Reap despawns the projectiles that died. Until then a game can look up its own fragments on them.
  Reap:
    phase: Last
    read: [Died]
    despawn: true
