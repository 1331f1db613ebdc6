imports: [gameplay]
fragments:
  Health: {fields: {Points: {type: int32, default: 100}, Held: uint8}}
  Score: {fields: {Points: int32}}
input:
  fields: {Move: float32, Hold: bool}
commands:
  Award: {fields: {To: entity, Points: int32}}
  Push: {fields: {Pawn: entity, By: float32}}
  Plan: {fields: {Points: {type: quat, count: 4000}}}
templates:
  Knight: {fragments: [core.Transform, Health]}
  Card: {fragments: [Score]}
  Ghost:
    fragments: [core.Actor]
    defaults: {core.Actor: {Class: Ghost}}
systems:
  Obey:
    read: [Award, Push]
    lookup: {write: [Score, core.Transform]}
  Walk:
    read: [core.Possession, input]
    write: [core.Transform, Health]
    spawn: [template]
    despawn: true
