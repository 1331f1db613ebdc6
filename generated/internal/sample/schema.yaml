imports: [core]

constants:
  MaxStops: 3

enums:
  Team: [Neutral, Red, Blue]
flags:
  Buttons: [Jump, Fire]
structs:
  # Waypoint has padding on every platform.
  Waypoint: {fields: {Wait: uint8, At: vec2, Cost: float64}}

fragments:
  Position: {fields: {X: float64, Y: float64}}
  Velocity: {fields: {X: float64, Y: float64}}
  Health:
    fields:
      Current: {type: int32, default: 100}
      Side: {type: Team, default: Red}
      Mortal: bool
  Route:
    layout: packed
    fields:
      Loop: bool
      Stops: {type: Waypoint, max: MaxStops, default: [{Wait: 2}]}
      Ammo: {type: uint16, count: 3, default: [5, 5, 5]}
      Label: {type: string, max: 6, default: été}
  Orders:
    fields:
      Next: Waypoint
      Queue: {type: int16, max: 4}
      Slots: {type: uint8, count: 3}
  Frozen: {}
  Stunned: {toggle: true}
  Shield: {toggle: true, fields: {Power: float32}}
  Target:
    fields:
      Who: {type: entity, relation: clear, cycles: true}
      Range: float32

singletons:
  Rules:
    fields:
      Drag: {type: float32, default: 0.5}
      Paused: bool
      Winners: {type: Team, max: 2}
events:
  Died: {fields: {Who: entity, Side: Team}}
  Ping: {}
input:
  fields: {Move: vec2, Held: Buttons}
commands:
  Build: {fields: {At: vec2, Side: Team}}
buffers:
  Tiles: {type: uint8, length: 16}
  Beacons: {type: Waypoint, length: 2}
assets:
  Terrain: {type: float32}
resources:
  Cache: {type: Cache}

archetypes:
  Mover: {fragments: [Position, Velocity]}
  Soldier:
    fragments: [Stunned, Health, Shield, Position, Route, Frozen]
    defaults: {Health: {Current: 50}}
    off: [Stunned]
  Limb: {fragments: [core.Transform, core.LocalTransform, core.Parent]}
  Nothing: {fragments: [Frozen]}
templates:
  Veteran: {from: Soldier, fragments: [Orders], defaults: {Health: {Current: 80}}}

queries:
  Movers: {write: [Position], read: [Velocity], without: [Frozen]}
  Shielded: {write: [Shield], without: [Stunned]}
  Living: {read: [Health], write: [Shield, Target], optional: [Shield, Route, Frozen, Target]}
  Planners: {write: [Route, Orders]}

systems:
  Move:
    write: [Position]
    read: [Velocity]
    without: [Frozen]
    when: "!Rules.Paused"
    kernel: |
      Position.X += Velocity.X
      Position.Y += Velocity.Y
  Drain:
    write: [Shield]
    read: [Rules]
    without: [Stunned]
    kernel: Shield.Power -= Rules.Drag
  Early:
    phase: First
    read: [Died, input, Build]
    write: [Tiles, Cache]
    spawn: [Mover, template]
  Watch:
    changed: [Health, Route]
    read: [Health]
    without: [Stunned]
    removed: [Health]
    emit: [Died]
  Greet:
    added: [Velocity]
    removed: [Shield]
    every: 3
    read: [Died]
  Work:
    parallel: true
    write: [Velocity]
    read: [Position, Rules, Terrain, Cache]
    lookup: [Health, Target]
    queries: {Others: {read: [Health]}}
    emit: [Died, Ping]
    spawn: [Mover, template]
    despawn: true
    add: [Frozen, Health]
    remove: [Frozen]
  Late:
    phase: Last
    when: "!Rules.Paused"
    read: [Died, Ping]
    write: [Rules, Cache]
    lookup: {read: [Route], write: [Orders, Shield, core.Parent]}
    queries: {Walkers: Movers}
    despawn: true
    add: [Velocity]
    remove: [Velocity]
