imports: [character, projectile]

enums:
  Weapon: [Rifle, Rocket, Grenade]

input:
  fields:
    Move: vec3
    # Aim is the point under the crosshair.
    Aim: vec3
    Weapon: Weapon
    Jump: {type: bool, pulse: true}
    Fire: {type: bool, pulse: true}

fragments:
  Owner: {fields: {Seat: uint8}}
  Health: {fields: {Current: {type: float32, default: 100}}}
  # Gun counts the ticks until it can fire again.
  Gun: {fields: {Cooldown: uint16}}

singletons:
  # Board is by seat.
  Board:
    fields:
      Frags: {type: int32, count: 64}
      # Respawn counts the ticks until a dead player is back.
      Respawn: {type: uint16, count: 64}

events:
  # Traced is a rifle's shot. It ends on the Victim, if it has one.
  Traced:
    identity: [By]
    fields: {By: entity, Seat: uint8, Victim: entity, From: vec3, To: vec3}
  # Killed names two seats.
  Killed: {fields: {Killer: uint8, Victim: uint8}}

archetypes:
  Fighter:
    from: character.Walker
    fragments: [Owner, Health, Gun, collision.History]
    defaults: {character.Character: {Speed: 8}}
  Rocket:
    from: projectile.Ballistic
    fragments: [Owner, projectile.Blast]
    defaults:
      projectile.Launch: {Lifespan: 3, Ballistic: {Solver: Direct, Speed: 30}}
      projectile.Flight: {Radius: 0.1, GravityScale: 0}
      projectile.Shot: {Damage: 30}
      projectile.Blast: {Radius: 4, Damage: 80, Cover: true}
  Grenade:
    from: Rocket
    fragments: [projectile.Bounce]
    defaults:
      projectile.Launch: {Lifespan: 2, Ballistic: {Speed: 14}}
      projectile.Flight: {GravityScale: 1}
      projectile.Shot: {Ends: [Lifespan, Spent]}
      projectile.Bounce: {Count: 6, Friction: 0.3}

queries:
  Fighters: {read: [core.Transform, Owner, Health]}
  Shots: {read: [core.Transform, Owner], with: [projectile.Shot]}

systems:
  Respawn: {read: [Owner, sync.Seats], with: [Health], write: [Board], spawn: [Fighter], despawn: true}
  Steer: {read: [input, Owner], write: [character.Intent]}
  Shoot:
    read: [input, Owner, core.Transform, collision.Colliders]
    write: [Gun]
    lookup: {write: [core.Transform, Owner, projectile.Launch]}
    spawn: [template]
    emit: [Traced]
  Hurt:
    phase: Physics
    read: [Traced, projectile.Hit]
    write: [Board]
    lookup: {read: [Owner], write: [Health]}
    emit: [Killed]
    despawn: true

replicate:
  owner: Owner.Seat
  position: core.Transform.Position
  predict: [Steer, Shoot, character.Move, projectile]
  fragments:
    Owner:
    Health:
    Gun: {to: owner}
  singletons:
    Board:
  events:
    Traced:
    Killed:
    projectile.Died: {subject: Point}
