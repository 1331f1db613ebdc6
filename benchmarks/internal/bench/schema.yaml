fragments:
  Position: {fields: {X: float64, Y: float64}}
  Velocity: {fields: {X: float64, Y: float64}}
  Body: {fields: {At: vec3, Motion: vec3, Life: float32}}
  C1: {fields: {X: float64, Y: float64}}
  C2: {fields: {X: float64, Y: float64}}
  C3: {fields: {X: float64, Y: float64}}
  C4: {fields: {X: float64, Y: float64}}
  C5: {fields: {X: float64, Y: float64}}
  C6: {fields: {X: float64, Y: float64}}
  C7: {fields: {X: float64, Y: float64}}
  C8: {fields: {X: float64, Y: float64}}
  C9: {fields: {X: float64, Y: float64}}
  C10: {fields: {X: float64, Y: float64}}

buffers:
  Tiles: {type: uint8}

archetypes:
  Marker: {fragments: [Position]}
  Mover: {fragments: [Position, Velocity]}
  Shell: {fragments: [Body]}
  Wide: {fragments: [C1, C2, C3, C4, C5, C6, C7, C8, C9, C10]}
  WideMarker: {from: Wide, fragments: [Position]}

queries:
  Movers: {write: [Position], read: [Velocity]}
  Placed: {read: [Position]}
  Wides: {with: [C1]}

systems:
  Move:
    write: [Position]
    read: [Velocity]
    kernel: |
      Position.X += Velocity.X
      Position.Y += Velocity.Y
  Fly:
    write: [Body]
    kernel: |
      Body.Motion.Z -= 9.8 * dt
      if speed := length(Body.Motion); speed > 50 {
        Body.Motion *= 50 / speed
      }
      Body.At += Body.Motion * dt
      Body.Life -= dt
