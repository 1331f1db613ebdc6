fragments:
  Position: {fields: {X: float64, Y: float64}}
  Velocity: {fields: {X: float64, Y: float64}}
  Body: {fields: {At: vec3, Motion: vec3, Life: float32}}

buffers:
  Tiles: {type: uint8}

archetypes:
  Mover: {fragments: [Position, Velocity]}
  Shell: {fragments: [Body]}

queries:
  Movers: {write: [Position], read: [Velocity]}

systems:
  Move:
    write: [Position]
    read: [Velocity]
    kernel: |
      Position.X += Velocity.X
      Position.Y += Velocity.Y
  Fall:
    write: [Body]
    kernel: |
      Body.Motion.Z -= 9.8 * dt
      if speed := length(Body.Motion); speed > 50 {
        Body.Motion *= 50 / speed
      }
      Body.At += Body.Motion * dt
      Body.Life -= dt
