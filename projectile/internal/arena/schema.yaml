imports: [projectile]

fragments:
  Poison: {fields: {Dose: int32}}
  Walker: {fields: {Velocity: vec3, Poisoned: int32}}

singletons:
  Rules:
    fields:
      # Volley is how many projectiles Fire launches in a tick.
      Volley: int32
      # Sighted sums the colliders that Fire finds in the index.
      Sighted: int32
      # Near is how many colliders Envenom last found within 5 m of the origin.
      Near: int32

archetypes:
  Shell: {from: projectile.Ballistic, fragments: [Poison]}
  # Rocket can be shot down.
  Rocket: {from: Shell, fragments: [collision.Collider]}
  Unit: {fragments: [core.Transform, collision.Collider, Walker]}
templates:
  Dud: {from: Shell, defaults: {projectile.Shot: {Damage: 0, Mode: Static}}}
  # Cluster uses every optional fragment.
  Cluster:
    from: Shell
    fragments: [projectile.Pierce, projectile.Bounce, projectile.Blast, projectile.Beam, projectile.Offspring]
    defaults:
      projectile.Launch:
        Lifespan: 0.5
        Interped: {Up: [1, 2, 1], Spread: [1, 1, 1]}
      projectile.Flight: {Radius: 6}
      projectile.Pierce: {Budget: 12}
      projectile.Beam: {On: Spawn}
      projectile.Offspring: {Children: [{Template: Splinter, Count: 2, Spread: [1, 1, 0]}]}
  Splinter: {from: Shell, defaults: {projectile.Launch: {Lifespan: 0.2}}}

queries:
  Units: {read: [core.Transform, collision.Collider]}
  Shots: {read: [core.Transform, projectile.Flight, projectile.Shot]}
  Ledgers: {with: [projectile.Overflow]}

systems:
  Walk:
    read: [Walker]
    write: [core.Transform]
    kernel: Transform.Position += Walker.Velocity * dt
  Fire:
    read: [collision.Colliders]
    write: [Rules]
    queries: {Units: Units}
    lookup: {write: [core.Transform, projectile.Launch]}
    spawn: [Shell, template]
  Envenom:
    phase: Physics
    read: [projectile.Hit, collision.Colliders]
    write: [Rules, collision.Found]
    lookup: {read: [Poison], write: [Walker]}
