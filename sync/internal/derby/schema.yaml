# Changing this schema, or a module that it imports, means recording sync/replay/testdata/derby.replay again.
imports: [core]
flags:
  Pedals: [Gas, Fire]
fragments:
  Car: {fields: {Seat: uint8, Heading: float32, Odometer: float64, Score: int64}}
  Body: {fields: {At: vec2, Velocity: vec2}}
  Fuse: {fields: {Left: int32, Owner: entity, Noise: uint64}}
  Trail:
    layout: packed
    fields: {Laps: uint8, Stamp: uint64, Points: {type: vec2, max: 5}, Name: {type: string, max: 12}}
  Dazed: {fields: {Until: uint64}}
singletons:
  Tally: {fields: {Hits: uint32, Hash: uint64, Wind: float64}}
buffers:
  Scorch: {type: uint16, length: 64}
events:
  Fired: {fields: {Seat: uint8}}
  Hit: {identity: [Seat, By], fields: {Seat: uint8, Force: float32, By: entity}}
input:
  fields: {Steer: float32, Held: Pedals}
commands:
  Enter: {fields: {Name: {type: string, max: 12}}}
  Blow: {fields: {Wind: float64}}
archetypes:
  Racer: {fragments: [Car, Body, Trail, core.Transform]}
  Flag: {fragments: [core.Transform, core.LocalTransform, core.Parent]}
  Shell: {fragments: [Body, Fuse]}
systems:
  Obey:
    read: [Enter, Blow]
    write: [Tally]
    spawn: [Racer, Flag]
  Drive:
    write: [Car, Body, Trail, core.Transform]
    without: [Dazed]
    read: [input]
    spawn: [Shell]
    emit: [Fired]
  Move:
    write: [Body]
    read: [Tally]
    kernel: |
      v := Body.Velocity*0.99 - Body.At*0.01
      if length(v) > 12 {
        v = normalize(v) * 12
      }
      Body.Velocity = v
      Body.At += v * dt
      Body.At.X += float32(Tally.Wind * dt64)
  Burn:
    write: [Fuse]
    kernel: |
      Fuse.Left -= 1
  Burst:
    read: [Body, Fuse]
    write: [Scorch]
    queries: {Cars: {read: [Body], write: [Car]}}
    add: [Dazed]
    despawn: true
    emit: [Hit]
  Recover:
    read: [Dazed, Hit]
    write: [Tally]
    remove: [Dazed]
