imports: [projectile]

fragments:
  Walker: {fields: {Velocity: vec2}}

singletons:
  Field:
    fields:
      # Half is half the side of the square, in metres.
      Half: float32
      # Level keeps every shell at the height of the units.
      Level: bool
      # Mixed fires the four modes in equal numbers.
      Mixed: bool

archetypes:
  Shell: {from: projectile.Ballistic}
  Unit: {fragments: [core.Transform, collision.Collider, Walker]}

templates:
  Mine: {from: Shell}
  Dart: {from: Shell}
  Missile: {from: Shell}

systems:
  # Walk turns back at the edges of the field.
  Walk:
    read: [Field]
    write: [core.Transform, Walker]
    kernel: |
      if abs(Transform.Position.X) > Field.Half || abs(Transform.Position.Y) > Field.Half {
        Walker.Velocity = -Walker.Velocity
      }
      Transform.Position.X += Walker.Velocity.X * dt
      Transform.Position.Y += Walker.Velocity.Y * dt
  # Reload launches a shell for each that died, of the same kind.
  Reload:
    read: [Field, projectile.Died]
    queries:
      Units: {with: [Walker]}
    spawn: [Shell]
