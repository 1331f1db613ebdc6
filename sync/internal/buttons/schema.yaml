flags:
  Keys: [A, B, C, D, E, F, G, H, I]
input:
  fields:
    # Note has no fixed length, so the pulses have no fixed place.
    Note: {type: string, max: 4}
    Jump: {type: bool, pulse: true}
    Fire: {type: bool, edges: true}
    Tapped: {type: Keys, count: 2, pulse: true}
    Down: {type: Keys, edges: true}
commands:
  # Say takes the 1 MiB that a schema allows.
  Say: {fields: {Points: {type: quat, max: 65535}, Tail: {type: uint8, count: 12}}}
fragments:
  # Pad counts what its seat has done.
  Pad: {fields: {Seat: uint8, Jumps: int32, Taps: int32, Presses: int32, Releases: int32, StandIns: int32, Said: int32, Sum: float32, Down: Keys}}
archetypes:
  Player: {fragments: [Pad]}
queries:
  Pads: {read: [Pad]}
systems:
  Count: {read: [input], write: [Pad]}
  Listen: {read: [Say], write: [Pad]}
replicate:
  owner: Pad.Seat
  predict: [Count]
  fragments:
    Pad:
