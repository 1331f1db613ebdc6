# Package game uses every key.
package: game
module: arena
imports: [core]
constructor: NewSystems
constants:
  max_stops: 0x8
  Half: 2.0
  Debug: false
  Gravity: {type: float32, value: 9.80}
enums:
  Team:
    - Neutral
    # Blue attacks.
    - {name: blue, was: navy}
  Mode: {was: Kind, values: [A, B]}
flags:
  Buttons: [Jump, Fire]
structs:
  Leg: {fields: {To: Waypoint}}
  Waypoint: {fields: {Wait: {type: byte, default: 3}, Side: Team}}
fragments:
  # Health is in points.
  Health:
    was: [Life, old.Health]
    fields:
      Current: {type: int16, default: 100, was: HP} # Never negative.
      Most: int16
  Route:
    layout: packed
    fields:
      Legs: {type: Leg, max: MaxStops, default: [{To: {Side: Blue}}]}
      Ammo: {type: uint16, count: 2, default: [0, 0]}
      Label: {type: string, max: 24, default: hi}
  Target:
    fields: {Who: {type: entity, relation: clear, cycles: true}}
  Frozen:
  Stunned: {toggle: true}
singletons:
  Score: {fields: {Red: int32, Next: {type: template, default: Veteran}}}
events:
  Died: {identity: [who], fields: {Who: entity}}
input:
  fields: {Held: Buttons}
commands:
  Build: {fields: {At: vec2}}
buffers:
  Tiles: {type: uint8, length: 1024}
assets:
  Stops: {type: Waypoint}
resources:
  Paths: {type: example.com/nav.Cache}
templates:
  Veteran: {from: Soldier, defaults: {Health: {Most: 80}}, on: [Stunned]}
archetypes:
  Soldier:
    fragments: [core.Transform, Health, Stunned]
    defaults: {Health: {Current: 50}}
    off: [Stunned]
    capacity: 64
    was: Trooper
queries:
  Awake: {read: [Health], without: [Frozen]}
phases: [Orders, Update]
systems:
  Heal:
    write: Health
    read: [Score]
    after: [Build]
    kernel: |
      Health.Current += 1
    every: 10
  Build:
    read: [Route, Tiles, Stops, Died, Build, input]
    write: [Health, Score, Paths]
    with: [Stunned]
    without: [Frozen]
    optional: [Target]
    changed: [Health]
    added: [Route]
    removed: [Health]
    queries:
      # Others are awake.
      Others: Awake
      Hurt: {changed: [Health]}
    lookup: {read: [Route], write: [Health]}
    emit: [Died]
    spawn: [Soldier, template]
    despawn: true
    add: [Frozen]
    remove: [Target]
    when: Score.Red < 10
    was: Make
  Plan: {write: [Route], lookup: [Health], phase: Orders, before: [Heal], parallel: true}
