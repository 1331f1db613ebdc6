imports: [sync]
fragments:
  Place: {fields: {At: vec2, Yaw: float32}}
  Gait: {fields: {Velocity: vec2}}
archetypes:
  Idler: {fragments: [Place]}
  Mover: {fragments: [Place, Gait]}
systems:
  # Circle turns by a 180th of a lap.
  Circle:
    write: [Place, Gait]
    kernel: |
      x := Gait.Velocity.X*0.99939083 - Gait.Velocity.Y*0.0348995
      Gait.Velocity.Y = Gait.Velocity.X*0.0348995 + Gait.Velocity.Y*0.99939083
      Gait.Velocity.X = x
      Place.At += Gait.Velocity * dt
      Place.Yaw += 0.034906585
replicate:
  position: Place.At
  fragments:
    Place:
      fields:
        At: {range: [-2048, 2048], precision: 1/512, interpolate: linear}
        Yaw: {interpolate: angle, precision: 1/1024}
