imports: [core, sync, collision, projectile]
enums:
  Weapon: [Rocket, Grenade, Shotgun, Rifle]
fragments:
  Owner: {fields: {Seat: uint8}}
  Gun: {fields: {Ammo: {type: int32, default: 1000}, Cooldown: int32, Rolls: uint32}}
  # Luck sums up what kernels have drawn.
  Luck: {fields: {Sum: float32, Starts: uint8}}
  Target: {}
  Post: {fields: {Height: int32}}
resources:
  Survey: {type: Survey, from: [Post]}
events:
  Fired: {identity: [By], fields: {By: entity, Shot: entity}}
  Tagged: {fields: {By: entity, Whom: entity}}
input:
  fields: {Move: float32, Aim: vec3, Weapon: Weapon, Hold: bool, Fire: {type: bool, pulse: true}}
archetypes:
  Gunner: {fragments: [core.Transform, Owner, Gun, Luck]}
  Dummy: {fragments: [core.Transform, collision.Collider, Target]}
  Mark: {fragments: [Post]}
  Rocket:
    from: projectile.Ballistic
    fragments: [Owner, Luck]
    defaults:
      projectile.Launch: {Lifespan: 1, Ballistic: {Solver: Direct, Speed: 30}}
      projectile.Flight: {GravityScale: 0}
templates:
  Barrier: {from: collision.Wall, defaults: {collision.Box: {HalfSize: [0.5, 9, 9]}}}
  Grenade:
    from: Rocket
    fragments: [projectile.Bounce]
    defaults:
      projectile.Launch: {Lifespan: 2, Ballistic: {Solver: Direct, Speed: 8}}
      projectile.Flight: {GravityScale: 1, Radius: 0.1}
      projectile.Bounce: {Count: 9, Restitution: 0.7}
queries:
  Shots: {read: [core.Transform, Owner], with: [projectile.Shot]}
systems:
  Strafe: {write: [core.Transform], with: [Target]}
  Shoot:
    read: [Owner, input]
    write: [core.Transform, Gun]
    queries:
      Targets: {read: [core.Transform], with: [Target]}
    lookup: {write: [core.Transform, Owner, projectile.Launch]}
    spawn: [template]
    emit: [Fired, Tagged]
  Start:
    added: [Luck]
    write: [Luck]
    kernel: Luck.Starts++
  Draw:
    write: [Luck]
    kernel: Luck.Sum += random()
  Measure:
    read: [Post]
    write: [Survey]
replicate:
  owner: Owner.Seat
  position: core.Transform.Position
  predict: [Shoot, Start, Draw, Measure, projectile]
  fragments:
    core.Transform:
      fields:
        Position: {range: [-512, 512], precision: 1/512, interpolate: linear, teleport: 8}
        Rotation: {interpolate: quaternion}
    Owner:
    Gun: {to: owner}
    Luck: {to: owner}
    Post:
  events:
    Fired:
    Tagged:
    projectile.Died: {subject: Point}
