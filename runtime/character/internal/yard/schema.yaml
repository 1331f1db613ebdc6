imports: [character, gameplay, projectile]
input:
  fields:
    Move: vec3
    Jump: {type: bool, pulse: true}
    # Serial tells one input from another.
    Serial: uint32
fragments:
  # Lift moves an entity at a steady velocity.
  Lift: {fields: {Velocity: vec3}}
archetypes:
  Hero:
    from: character.Walker
    defaults: {character.Character: {Speed: 6}}
systems:
  Raise: {read: [Lift], write: [core.Transform]}
  Steer: {read: [input, core.Possession], write: [character.Intent]}
  Watch:
    phase: Last
    read: [input, core.Possession, core.Transform, character.Motion]
    queries:
      Bodies: {read: [core.Transform, collision.Capsule, character.Character, character.Intent, character.Motion, character.Footing]}
replicate:
  owner: core.Possession.Seat
  position: core.Transform.Position
  predict: [Steer, character.Move, Watch]
