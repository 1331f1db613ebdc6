imports: [projectile]

fragments:
  Poison: {fields: {Dose: int32}}
  Walker: {fields: {Velocity: vec3, Poisoned: int32}}

singletons:
  Rules:
    fields:
      # Volley is how many shells Fire launches in a tick.
      Volley: int32
      # Sighted sums the colliders that Fire finds in the index, before it is built.
      Sighted: int32

archetypes:
  Shell: {from: projectile.Ballistic, fragments: [Poison]}
  # Rocket can be shot down.
  Rocket: {from: Shell, fragments: [projectile.Collider]}
  Unit: {fragments: [core.Transform, projectile.Collider, Walker]}
templates:
  Dud: {from: Shell, defaults: {projectile.Shot: {Damage: 0}}}

queries:
  Units: {read: [core.Transform, projectile.Collider]}
  Shots: {read: [core.Transform, projectile.Flight, projectile.Shot]}

systems:
  Walk:
    read: [Walker]
    write: [core.Transform]
    kernel: Transform.Position += Walker.Velocity * dt
  Fire:
    read: [projectile.Colliders]
    write: [Rules]
    spawn: [Shell]
  Envenom:
    phase: Physics
    read: [projectile.Hit]
    lookup: {read: [Poison], write: [Walker]}
