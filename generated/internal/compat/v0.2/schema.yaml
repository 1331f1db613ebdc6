package: game
imports: [core, gameplay, collision, character, navigation, projectile, github.com/ecsgen/ecsgen/projectile/actor/bindingdata]

constants:
  MaxStops: 3
enums:
  Team: [Neutral, Red, Blue]
  Fuel: [Wood, {name: Coal, value: 3}]
flags:
  Buttons: [Jump, Fire]
structs:
  Waypoint: {fields: {Wait: uint8, At: vec2}}
  Burn: {fields: {Heat: int32}}

fragments:
  Position: {fields: {X: float64, Y: float64}}
  Velocity: {fields: {X: float64, Y: float64}}
  Health:
    fields:
      Current: {type: int16, default: 100}
      Side: {type: Team, default: Red}
      Kind: {type: template, default: self}
  Route:
    layout: packed
    fields:
      Stops: {type: Waypoint, max: MaxStops, default: [{Wait: 2}]}
      Ammo: {type: uint16, count: 2, default: [5, 6]}
      Label: {type: string, max: 6, default: été}
  Pilot:
    fields:
      Seat: uint8
      Jumps: uint16
      Target: {type: entity, relation: clear, inverse: Hunters}
  Shield: {toggle: true, fields: {Power: {type: float32, default: 10}, Level: int32}}
  Frozen: {}
  Stove:
    fields:
      At: vec2
      Tile: {type: ivec2, default: [1, -2]}
      Burns: {type: Fuel, default: Coal}
      Stock: {type: uint8, count: Fuel, default: {Coal: 20}}
      Warmth: {type: float32, range: [0, 100]}
      Draught: Velocity
      Tends: entity

singletons:
  Rules: {fields: {Drain: {type: float32, default: 0.5}, Paused: bool}}
  Tally: {fields: {Joined: uint8, Pings: uint8, Newcomers: uint8, LastHealth: int16, Roll: uint64}}
  Hearth: {fields: {Heat: int32, Lucky: uint8, Kicks: uint8, Presses: uint8}}
events:
  Ping: {}
  Fell: {identity: [Who], fields: {Who: entity, Side: Team}}
input:
  fields:
    Move: vec2
    Held: {type: Buttons, edges: true}
    Kick: {type: bool, pulse: true}
commands:
  Build: {fields: {Tile: uint8}}
buffers:
  Tiles: {type: uint8, length: 4}
assets:
  Costs: {type: uint8}
  Fuels: {type: Burn, entries: Fuel}
resources:
  Scratch: {type: Scratch}

archetypes:
  Mover: {fragments: [Position, Velocity], capacity: 16}
  Hero: {fragments: [core.Transform, Pilot, Health, Route, Shield]}
  Limb: {fragments: [core.Transform, core.LocalTransform, core.Parent]}
  Runner: {from: character.Walker, fragments: [collision.History]}
  Shell:
    from: projectile.Ballistic
    defaults:
      projectile.Launch: {Ballistic: {Solver: Direct, Speed: 10}}
      projectile.Shot: {Damage: 9}
      projectile.Flight: {GravityScale: 0}
templates:
  Unit: {fragments: [core.Transform, Health, Shield, collision.Collider], off: [Shield]}

queries:
  Movers: {write: [Position], read: [Velocity], without: [Frozen]}
  Living: {read: [Health], optional: [Shield]}

functions:
  Share: "func(gap vec2) float32 { return 1 / (1 + dot(gap, gap)) }"

phases: [Orders, Update]
systems:
  Control:
    phase: Orders
    write: [core.Transform, Pilot, Tiles, Tally]
    read: [input, Build, Costs, sync.SeatChanged]
    spawn: [Mover]
    emit: [Ping]
  Move:
    write: [Position]
    read: [Velocity]
    without: [Frozen]
    when: "!Rules.Paused"
    kernel: |
      Position.X += Velocity.X * dt64
      Position.Y += Velocity.Y * dt64
  Drain:
    write: [Shield]
    read: [Rules]
    kernel: |
      Shield.Power = clamp(Shield.Power-Rules.Drain, 0, 10)
      if Shield.Power < 5 {
        Shield.Level = int32(floor(sqrt(Shield.Power)))
      }
  Glow:
    read: [Fuels]
    write: [Stove, Hearth]
    lookup: [Pilot]
    near: {Others: {at: Stove.At, within: 2, read: [Stove]}}
    kernel: |
      for o := range Others {
        Stove.Warmth += Share(o.Stove.At - Stove.At)
      }
      Stove.Stock[Stove.Burns]--
      Stove.Tile.X = int32(Pilot[Stove.Tends].Jumps)
      Hearth.Heat += Fuels[Stove.Burns].Heat
      if random() < 0.5 {
        Hearth.Lucky++
      }
  Stoke:
    read: [input]
    write: [Hearth]
  Freeze:
    parallel: true
    read: [Position]
    without: [Frozen]
    add: [Frozen]
  Listen:
    every: 4
    added: [Velocity]
    read: [Ping]
    write: [Tally]
  Hurt:
    phase: Last
    read: [projectile.Hit]
    write: [Scratch]
    lookup: {write: [Health]}
  Bury:
    phase: Last
    changed: [Health]
    read: [Health]
    emit: [Fell]
    despawn: true
  Mourn:
    phase: Last
    after: [Bury]
    removed: [Health]
    write: [Tally]

replicate:
  owner: Pilot.Seat
  position: core.Transform.Position
  fragments:
    core.Transform:
      fields:
        Position: {range: [-64, 64], precision: 1/16, interpolate: linear}
        Rotation: {interpolate: quaternion}
    Pilot:
    Health:
      fields:
        Current: {range: [-10, 100]}
        Side: {to: owner}
    Route:
  singletons:
    Tally:
  events:
    Fell:
  buffers:
    Tiles:
