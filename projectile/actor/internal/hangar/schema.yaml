imports: [github.com/ecsgen/ecsgen/projectile/actor/bindingdata]
fragments:
  Payload: {fields: {Charge: float32}}
  Shield: {fields: {Held: uint8}}
  Pilot: {fields: {Seat: uint8, Code: uint64}}
singletons:
  # Tally has what the inputs and commands of each connection did. Seats has a bit for each seat that they came from.
  Tally:
    fields:
      Seats: {type: uint8, count: 32}
      Jumps: {type: int32, count: 32}
      Said: {type: int32, count: 32}
      Digest: {type: uint32, count: 32}
input:
  fields: {Hold: bool, Connection: uint8, Jump: {type: bool, pulse: true}}
commands:
  Say: {fields: {Connection: uint8, Text: {type: uint8, max: 20000}}}
templates:
  Missile:
    from: projectile.Ballistic
    defaults:
      projectile.Launch: {Lifespan: 60, Ballistic: {Speed: 20}, Interped: {Speed: 10}, Tracking: {Speed: 10}}
  Drum: {fragments: [core.Transform, collision.Collider]}
  Trap: {from: Drum, fragments: [Shield], defaults: {collision.Collider: {Layers: 0, Radius: 1000}}}
  Cockpit: {fragments: [core.Transform, Pilot]}
systems:
  Count: {read: [input, Say], write: [Tally]}
  # Spring has each trap hit everything once seat 1 has held its button for five ticks in a row.
  Spring:
    read: [input]
    write: [Shield, collision.Collider]
replicate:
  owner: Pilot.Seat
  position: core.Transform.Position
  fragments:
    core.Transform:
    Pilot: {fields: {Seat: {}, Code: {to: owner}}}
