# Package projectiledata is generated from the built-in module projectile: shots that fly, hit colliders and expire.
# Its units are metres and seconds.
package: projectiledata
module: projectile
imports: [core, collision]
constructor: github.com/ecsgen/ecsgen/projectile.NewSystems
views: github.com/ecsgen/ecsgen/projectile/internal/views

enums:
  # Mode is how a projectile moves.
  Mode:
    # In Params, the template's mode. In a Shot, Ballistic.
    - Default
    # It stays put.
    - Static
    # It travels to its target along a curve.
    - Interped
    # It falls under Gravity.
    - Ballistic
    # It steers towards its target.
    - Tracking
  # Solver is how a ballistic projectile gets its velocity.
  Solver:
    # The quickest arc to the target at Speed.
    - LowArc
    # The slowest arc to the target at Speed.
    - HighArc
    # The arc to the target that starts at Pitch.
    - Pitch
    # Speed along the Direction, with no place to arrive at.
    - Direct
  # Repeat is when a projectile may hit the same victim again.
  Repeat:
    - Never
    # After a tick in which they did not touch.
    - PerOverlap
    # After its Cooldown.
    - Cooldown
  # Reason says what caused an event.
  Reason:
    # The projectile was spawned.
    - Launch
    # It touched a victim.
    - Contact
    # Its time ran out.
    - Lifespan
    # One of its numbers was NaN, infinite or out of range, or it would have been its own descendant.
    - Invalid
    # It reached its target.
    - Arrival
    # It hit a victim with no pierce budget left.
    - Spent
    # It touched an obstacle or the ground.
    - Obstacle
    # No arc leads to its target.
    - Unreachable
    # The victim was within its Blast.
    - Blast
    # The victim was in its Beam.
    - Beam

flags:
  # Ends is what removes a projectile.
  Ends: [Arrival, Lifespan, Spent, Obstacle, Hit]
  # Sides is whom a projectile hits. Friends share a team other than 0.
  Sides: [Foes, Friends]
  # Trigger is when an effect happens. Hit is any contact, with an obstacle too.
  Trigger: [Spawn, Hit, Death]
  # Signals is what the movers tell the sweep.
  Signals:
    # TicksLeft ran out on this tick.
    - Due
    # It is within a step of its target.
    - Arrived
    # Its position is NaN or out of range.
    - Lost
    # It is in touch with the ground.
    - Grounded
    # It is still on the arc that was solved at launch.
    - OnCourse

structs:
  # Params holds every parameter of one spawn. Start from DefaultParams.
  Params:
    fields:
      # Mode replaces the template's, unless it is Default.
      Mode: Mode
      # Team replaces the template's, unless it is 0. If both are 0, it is that of the instigator's Collider.
      Team: uint8
      # Target is the place to go to.
      Target: vec3
      # TargetEntity replaces Target, if it is alive and has a Transform.
      TargetEntity: entity
      # TargetVelocity is what a ballistic shot leads by. A tracking one measures it after the first tick.
      TargetVelocity: vec3
      # Direction is where a tracking shot, a direct one or a beam first points. Zero means at the target.
      Direction: vec3
      # Instigator is never hit, nor are its children, and it is passed on to the events.
      Instigator: entity
      # Ignore lists more entities that are never hit, with their children.
      Ignore: {type: entity, max: 8}
      # Seed fixes an interped shot's spread. With 0 it is drawn from the world's seed.
      Seed: uint32
      Multipliers: Multipliers
  # Multipliers scale a template's values. Only those of the projectile's mode apply.
  Multipliers:
    fields:
      Static: StaticMultipliers
      Interped: InterpedMultipliers
      Ballistic: BallisticMultipliers
      Tracking: TrackingMultipliers
  # StaticMultipliers apply in mode Static.
  StaticMultipliers:
    fields:
      # Scale applies to Transform's Scale, and to the radius of the projectile, its Blast and its Beam.
      Scale: &one {type: float32, default: 1}
      # Damage applies to that of the Shot, the Blast and the Beam.
      Damage: *one
  # InterpedMultipliers apply in mode Interped.
  InterpedMultipliers:
    fields:
      Scale: *one
      Damage: *one
      Speed: *one
      # Offset applies to the curves and the spread: forward, side and up.
      Offset: {type: vec3, default: [1, 1, 1]}
  # BallisticMultipliers apply in mode Ballistic.
  BallisticMultipliers:
    fields: {Scale: *one, Damage: *one, Speed: *one, Gravity: *one, Pitch: *one}
  # TrackingMultipliers apply in mode Tracking.
  TrackingMultipliers:
    fields:
      Scale: *one
      Damage: *one
      # Speed applies to the top speed too.
      Speed: *one
      Acceleration: *one
      Lateral: *one
  # InterpedMotion sets up mode Interped. Each curve is a smooth offset from the straight line, in metres, which is
  # 0 at both ends and has the given values at a quarter, half and three quarters of the way.
  InterpedMotion:
    fields:
      # Speed is along the straight line.
      Speed: &speed {type: float32, default: 40}
      Forward: &curve {type: float32, count: 3}
      # Side is to the left.
      Side: *curve
      Up: *curve
      # Spread is the most that chance adds to or takes from each curve at half way: forward, side and up.
      Spread: vec3
  # BallisticMotion sets up mode Ballistic. A projectile that is spawned with a velocity keeps that instead.
  BallisticMotion:
    fields:
      Solver: Solver
      # Lead aims at where the target will be.
      Lead: {type: bool, default: true}
      # Farthest fires as far as it can towards a target that is out of reach.
      Farthest: bool
      Speed: *speed
      # Pitch is in degrees above the horizon, between -90 and 90.
      Pitch: {type: float32, default: 45}
      # TopSpeed limits the solver Pitch. 0 means no limit.
      TopSpeed: float32
  # TrackingMotion sets up mode Tracking.
  TrackingMotion:
    fields:
      # Speed is the first speed.
      Speed: *speed
      Acceleration: float32
      # TopSpeed limits the speed. 0 means no limit.
      TopSpeed: float32
      # Lateral limits the acceleration across the direction of flight.
      Lateral: {type: float32, default: 100}
      # Lead steers for a collision, and not at where the target is.
      Lead: {type: bool, default: true}
  # Child is what a projectile spawns.
  Child:
    fields:
      Template: template
      On: {type: Trigger, default: Death}
      Count: {type: uint16, default: 1}
      # Spread is the most that chance adds to or takes from each axis of the parent's unit direction.
      Spread: vec3
      # Range is how far along that direction its target is, unless the parent follows an entity.
      Range: {type: float32, default: 10}
  # Victim is an entity that a projectile has hit.
  Victim:
    fields:
      Entity: entity
      # Until is the first tick on which it may be hit again.
      Until: uint64

fragments:
  # Launch holds all that is needed only to start a projectile, and is removed when it starts.
  Launch:
    layout: packed
    fields:
      Params: Params
      # Lifespan is rounded to whole ticks, at least one. 0 means no limit.
      Lifespan: {type: float32, default: 10}
      Interped: InterpedMotion
      Ballistic: BallisticMotion
      Tracking: TrackingMotion
  # Shot is who fired a projectile and what it does. A tick in which it passes nothing does not read it.
  Shot:
    layout: packed
    fields:
      # Instigator is never hit by this shot. Params replace it, unless theirs is none.
      Instigator: entity
      # Template is the archetype or template that it was spawned from, and is passed on to the events.
      Template: {type: template, default: self}
      # Damage is that of a contact. The game applies it.
      Damage: *one
      # Mask has a bit for each layer of colliders that it can hit.
      Mask: {type: uint32, default: 0xffffffff}
      # Mode is read at launch.
      Mode: {type: Mode, default: Ballistic}
      Team: uint8
      Sides: {type: Sides, default: Foes}
      # Ends may change in flight. The lifespan, and the end of an arc, are counted only if it has them at launch.
      Ends: {type: Ends, default: [Arrival, Lifespan, Spent, Obstacle]}
      # Landing is set by the module: above 0, TicksLeft counts down to the end of an arc, at this part of the tick.
      Landing: float32
      # Spare is set by the module: what TicksLeft would be on that tick if it counted the lifespan.
      Spare: uint32
  # Flight is a projectile's velocity, size and weight. The game may change them at any time.
  Flight:
    fields:
      Velocity: vec3
      Radius: float32
      # GravityScale becomes 0 at launch in every mode but Ballistic.
      GravityScale: *one
  # Progress is set at launch and kept up by the module.
  Progress:
    fields:
      # Previous is where this tick's path began.
      Previous: vec3
      # TicksLeft is how many more ticks it flies. 0 means no limit.
      TicksLeft: uint32
      Signals: Signals
  # Glide is added at launch in mode Interped.
  Glide:
    fields:
      # Target is followed while it lives, and Place is where it was last seen.
      Target: entity
      Place: vec3
      Speed: float32
      # Phase is the part of the way that is done.
      Phase: float32
      # At phase p, with u = p - 0.5, the offset is p(1-p) * (Bulge + u*Skew + u*u*Wave).
      Bulge: vec3
      Skew: vec3
      Wave: vec3
  # Homing is added at launch in mode Tracking.
  Homing:
    fields:
      # Target is followed while it lives, and Place is where it was last seen.
      Target: entity
      Place: vec3
      # Drift is the target's velocity, which a teleport leaves as it was.
      Drift: vec3
      Acceleration: float32
      TopSpeed: float32
      Lateral: float32
      Lead: bool
      # Stride is the target's.
      Stride: collision.Stride
  # Held stops a projectile's mover and clears its velocity. It still ages, and hits along the way that it is moved.
  Held:
    fields:
      # Previous is where it was on the last tick, if Tracked.
      Previous: vec3
      Tracked: bool
      # Stride is set by the module while a parent carries it.
      Stride: collision.Stride
  # Ignoring is added at launch if Params list entities to ignore.
  Ignoring:
    layout: packed
    fields:
      Entities: {type: entity, max: 8}
  # Sender has a projectile, its Blast and its Beam meet each collider with a History where a player sees it. It is added at launch
  # to the shots of a state-sync client, unless they have one, track, or aim at an entity.
  Sender:
    fields:
      # Seat is that player's. With 255 it meets them in the present.
      Seat: {type: uint8, default: 255}
  # Pierce lets a projectile pass through victims.
  Pierce:
    layout: packed
    fields:
      # Budget is how many more victims it passes through. It is spent on the one after those.
      Budget: uint32
      Repeat: Repeat
      # Cooldown is rounded to whole ticks, at least one.
      Cooldown: *one
  # Victims is added by the module to a projectile that can survive a hit, and lists whom it may not hit again.
  Victims:
    layout: packed
    fields:
      List: {type: Victim, max: 8}
      # Next is a Ledger that continues the list.
      Next: entity
  # Overflow ties a Ledger to its projectile.
  Overflow:
    fields: {Projectile: entity}
  # Bounce makes a projectile rebound from obstacles and the ground.
  Bounce:
    layout: packed
    fields:
      # Count is how many more times it does. After that an obstacle ends it, or else it comes to rest and is Held.
      Count: {type: uint32, default: 1}
      # Restitution is the part of its speed into the surface that it keeps.
      Restitution: {type: float32, default: 0.5}
      # Friction is the part of its speed along the surface that it loses.
      Friction: float32
  # Blast damages everything within a radius.
  Blast:
    layout: packed
    fields:
      On: {type: Trigger, default: Death}
      Damage: *one
      # Radius is measured to a victim's surface.
      Radius: *one
      # Inner is the radius within which the damage is full.
      Inner: float32
      # Falloff is the part of the damage that is lost, evenly, from Inner to Radius.
      Falloff: *one
      # Cover spares a victim if obstacles or the ground hide both its nearest point and its position from the blast.
      Cover: bool
  # Beam damages everything along the direction of flight, up to the first obstacle.
  Beam:
    layout: packed
    fields:
      On: {type: Trigger, default: Death}
      Damage: *one
      Length: {type: float32, default: 10}
      Radius: float32
      # Direction is set at launch, and applies while the projectile is at rest.
      Direction: vec3
  # Offspring makes a projectile spawn others.
  Offspring:
    layout: packed
    fields:
      Children: {type: Child, max: 4}
      # Ancestors is set by the module, which refuses a child that is among them.
      Ancestors: {type: template, max: 8}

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
  # Hit reports damage. Point is on the victim, and Normal points out of it.
  Hit:
    identity: [Projectile, Victim, Reason]
    fields: *report
  # Died reports a projectile's end. After a contact it repeats the Hit, with a Reason of its own.
  Died:
    identity: [Projectile]
    fields: *report

resources:
  # Targets is where the colliders are, for the projectiles that follow them.
  Targets: {type: github.com/ecsgen/ecsgen/projectile/internal/tuning.Targets, private: true}

archetypes:
  # Ballistic is a projectile that flies under gravity. A game's own archetypes start from it, or from another mode's.
  Ballistic:
    fragments: [core.Transform, Launch, Shot, Flight, Progress]
  # Static is a projectile that stays put, such as a mine or a field.
  Static: {from: Ballistic, defaults: {Shot: {Mode: Static}}}
  # Interped is a projectile that travels to its target along a curve.
  Interped: {from: Ballistic, defaults: {Shot: {Mode: Interped}}}
  # Tracking is a projectile that steers towards its target.
  Tracking: {from: Ballistic, defaults: {Shot: {Mode: Tracking}}}
  # Ledger is spawned by the module when a projectile's Victims are full.
  Ledger: {fragments: [Victims, Overflow]}

systems:
  # PlaceChildren does what core's does, so that children are launched, aimed at and followed where they are on this tick.
  PlaceChildren:
    phase: Physics
    before: &moved [collision.PlaceColliders]
    with: [core.Parent]
    read: [collision.Teleport]
    queries:
      Carried: {read: [core.Transform], write: [Held], with: [core.LocalTransform, core.Parent]}
    lookup: {read: [core.Parent, core.LocalTransform, collision.Collider, Flight], write: [core.Transform]}
  # GatherTargets notes where the colliders are for the next three systems, if there are as many projectiles that follow.
  GatherTargets:
    phase: Physics
    before: *moved
    read: [core.Transform]
    write: [Targets]
    with: [collision.Collider]
    queries:
      Gliders: {with: [Glide]}
      Homers: {with: [Homing]}
      Placed: {with: [core.Transform]}
  # Launch starts each new projectile, or despawns it if its values are unusable or its target is out of reach.
  Launch:
    phase: Physics
    before: *moved
    read: [Launch, Pierce, Bounce, Offspring, collision.Gravity]
    write: [core.Transform, Shot, Flight, Progress, Blast, Beam, Targets]
    optional: [Pierce, Bounce, Offspring, Blast, Beam, Sender]
    queries:
      Histories: {with: [collision.History]}
    lookup: [core.Transform, collision.Collider, core.Parent]
    emit: [Spawned, Died]
    despawn: true
    add: [Glide, Homing, Ignoring, Victims, Sender]
    remove: [Launch]
  # FollowGlide notes where each interped projectile's target is.
  FollowGlide:
    phase: Physics
    before: *moved
    parallel: true
    read: [Targets]
    write: [Glide]
    lookup: [core.Transform]
  # FollowHoming notes where each tracking projectile's target is, and how it moves.
  FollowHoming:
    phase: Physics
    before: *moved
    parallel: true
    read: [collision.Teleport, Targets]
    write: [Homing]
    lookup: [core.Transform, core.Parent, collision.Collider, Flight]
  # EstimateReach tunes the index to this tick's paths. It comes before the movers so that they can run together with Sweep.
  EstimateReach:
    phase: Physics
    before: *moved
    read: [core.Transform, Flight, Glide, Held, collision.Gravity]
    write: [collision.Reach]
    optional: [Glide, Held]
    with: [Progress]
  # Age begins each projectile's path for this tick, and counts its life down.
  Age:
    phase: Physics
    before: *moved
    read: [core.Transform]
    write: [Progress]
    kernel: |
      Progress.Previous = Transform.Position
      Progress.Signals &= SignalsOnCourse
      if Progress.TicksLeft == 1 {
        Progress.Signals |= SignalsDue
      }
      Progress.TicksLeft -= min(Progress.TicksLeft, 1)
  # Fly moves by the tick's mean velocity, so a projectile stays on its parabola at any tick rate.
  Fly:
    phase: Physics
    before: *moved
    read: [collision.Gravity]
    write: [core.Transform, Flight, Progress]
    without: [Glide, Homing, Held, Launch]
    kernel: |
      gain := (Gravity.Acceleration * dt) * Flight.GravityScale
      Transform.Position += (Flight.Velocity + gain*0.5) * dt
      Flight.Velocity += gain
      if !(dot(Transform.Position, Transform.Position) <= 1e36) {
        Progress.Signals |= SignalsLost
      }
  # Interpolate moves a point straight towards the target, and the projectile beside it by the curves.
  Interpolate:
    phase: Physics
    before: *moved
    write: [core.Transform, Flight, Progress, Glide]
    without: [Held]
    kernel: |
      u := Glide.Phase - 0.5
      offset := (Glide.Bulge + (Glide.Skew + Glide.Wave*u)*u) * (0.25 - u*u)
      rest := Glide.Place - (Transform.Position - offset)
      gap, step := length(rest), Glide.Speed * dt
      left := 1 - step/gap
      if gap <= step {
        left = 0
        Progress.Signals |= SignalsArrived
      }
      Glide.Phase = 1 - (1-Glide.Phase)*left
      u = Glide.Phase - 0.5
      at := Glide.Place - rest*left + (Glide.Bulge + (Glide.Skew + Glide.Wave*u)*u) * (0.25 - u*u)
      Flight.Velocity = (at - Transform.Position) * (1 / dt)
      Transform.Position = at
      if !(dot(at, at) <= 1e36) {
        Progress.Signals |= SignalsLost
      }
  # Steer turns towards the target within the lateral limit. It holds its speed while the target is behind it or the
  # turn is too tight. If both, it flies straight to gain room: turning at once would orbit the target.
  Steer:
    phase: Physics
    before: *moved
    read: [Homing]
    write: [core.Transform, Flight, Progress]
    without: [Held]
    kernel: |
      sight := Homing.Place - Transform.Position
      gap, speed := length(sight), length(Flight.Velocity)
      sight *= 1 / max(gap, 1e-12)
      heading := Flight.Velocity * (1 / speed)
      if speed < 1e-6 {
        heading, speed = sight, 1e-6
      }
      receding := dot(Homing.Drift, sight)
      if gap <= (speed - min(receding, 0)) * dt {
        Progress.Signals |= SignalsArrived
      }
      across := vec3{}
      if Homing.Lead {
        across = Homing.Drift - sight*receding
      }
      want := sight*sqrt(max(speed*speed - dot(across, across), speed*speed*0.25)) + across
      along := dot(want, heading)
      side := want - heading*along
      off, turn := length(side), Homing.Lateral * dt / speed
      tight := speed*off > 0.4*Homing.Lateral*gap
      if along < 0 && off <= speed*1e-4 {
        side, off = vec3(-heading.Y, heading.X, 0), 1
        if abs(heading.Z) > 0.9 {
          side = vec3(0, -heading.Z, heading.Y)
        }
      }
      if along > 0 && off <= turn*along {
        heading = want
      } else if along > 0 || !tight {
        heading += side * (min(turn, 1e6) / max(off, 1e-20))
      }
      if along >= 0 && !tight || Homing.Lateral == 0 {
        speed += Homing.Acceleration * dt
      }
      Flight.Velocity = heading * (min(speed, Homing.TopSpeed) / max(length(heading), 1e-20))
      Transform.Position += Flight.Velocity * dt
      if !(dot(Transform.Position, Transform.Position) <= 1e36) {
        Progress.Signals |= SignalsLost
      }
  # Hold makes the path of a held projectile the way that it was moved.
  Hold:
    phase: Physics
    before: *moved
    read: [core.Transform]
    write: [Flight, Progress, Held]
    kernel: |
      if Held.Tracked {
        Progress.Previous = Held.Previous
      }
      Held.Previous, Held.Tracked, Flight.Velocity = Transform.Position, true, vec3{}
      Progress.Signals &^= SignalsOnCourse
      if !(dot(Transform.Position, Transform.Position) <= 1e36) {
        Progress.Signals |= SignalsLost
      }
  # Land marks the projectiles that end the tick in touch with the ground.
  Land:
    phase: Physics
    before: *moved
    when: collision.Ground.Layers != 0
    read: [core.Transform, Flight, collision.Ground]
    write: [Progress]
    kernel: |
      if dot(Transform.Position, Ground.Normal) - Ground.Height <= Flight.Radius {
        Progress.Signals |= SignalsGrounded
      }
  # DeclareSpeeds tells module collision how fast the projectiles that are colliders fly, so that it takes no such move for a teleport.
  DeclareSpeeds:
    phase: Physics
    before: *moved
    strict: true
    read: [Flight, collision.Teleport]
    write: [collision.Collider]
  # PassSpeedsOn does the same for the colliders that are attached to projectiles.
  PassSpeedsOn:
    phase: Physics
    before: *moved
    strict: true
    when: collision.Attached.Colliders
    read: [collision.Teleport]
    write: [collision.Collider]
    with: [core.LocalTransform, core.Parent]
    without: [collision.Static]
    lookup: [core.Parent, Flight, collision.Collider]
  # Sweep finds each projectile's contacts along this tick's path, and then those that arrive or expire.
  Sweep:
    phase: Physics
    before: [collision.WatchTriggers]
    strict: true
    parallel: true
    read: [Ignoring, Glide, Homing, collision.Colliders, collision.Gravity, collision.Ground, collision.Attached]
    write: [core.Transform, Shot, Flight, Progress, Bounce]
    optional: [Ignoring, Glide, Homing, Bounce, Pierce, Sender]
    without: [Victims, Launch]
    lookup: [collision.Collider, collision.Terrain, core.Parent]
    emit: [Hit, Died]
    add: [Held, Victims]
  # Penetrate is Sweep for the projectiles that can survive a hit.
  Penetrate:
    phase: Physics
    read: [Ignoring, Glide, Homing, collision.Colliders, collision.Gravity, collision.Ground, collision.Attached]
    write: [core.Transform, Shot, Flight, Progress, Bounce, collision.Found]
    optional: [Ignoring, Glide, Homing, Bounce, Sender]
    with: [Victims]
    lookup: {read: [collision.Collider, collision.Terrain, core.Parent], write: [Pierce, Victims]}
    emit: [Hit, Died]
    add: [Held]
    spawn: [Ledger]
  # Detonate sets off blasts and beams.
  Detonate:
    phase: Physics
    read: [Spawned, Hit, Died, collision.Colliders, collision.Ground, collision.Attached]
    write: [collision.Found]
    queries:
      Blasts: {with: [Blast]}
      Beams: {with: [Beam]}
    lookup: [core.Transform, Shot, Flight, Ignoring, Sender, Blast, Beam, collision.Collider, core.Parent]
    emit: [Hit]
  # Breed spawns children, which start on the next tick.
  Breed:
    phase: Physics
    read: [Spawned, Hit, Died]
    with: [Offspring]
    lookup:
      read: [Shot, Flight, Glide, Homing, Sender]
      write: [core.Transform, Launch, Offspring]
    add: [Sender]
    emit: [Died]
    spawn: [template]
  # Reap despawns the projectiles that died, and their ledgers. Until then a game can look up its own fragments on them.
  Reap:
    phase: Last
    read: [Died, Overflow]
    despawn: true
