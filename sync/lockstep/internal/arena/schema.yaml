enums:
  Stance: [Calm, Angry]
fragments:
  Pawn: {fields: {Seat: uint8, X: float32}}
  Shape: {fields: {Seed: uint32}}
events:
  Threw: {identity: [Seat], fields: {Seat: uint8, Rock: entity}}
singletons:
  # Tally folds in every input and command in order, so that any difference stays visible.
  Tally: {fields: {Hash: uint64}}
input:
  fields: {Move: float32, Stamp: uint32, Stance: Stance}
commands:
  Say: {fields: {Number: uint32, Pitch: float32, Text: {type: string, max: 4000}}}
  # Plan takes nearly the 1 MiB that a schema allows.
  Plan: {fields: {Points: {type: quat, max: 65000}}}
archetypes:
  Player: {fragments: [Pawn]}
  Rock: {fragments: [Shape]}
systems:
  Play:
    write: [Pawn, Tally]
    read: [input, Say, sync.SeatChanged]
    spawn: [Player, Rock]
    emit: [Threw]
    despawn: true
