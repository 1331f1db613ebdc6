imports: [core]
enums:
  Mood: [Calm, Angry, Afraid]
structs:
  Stop: {fields: {At: vec2, Host: entity}}
fragments:
  Body: {fields: {Yaw: float32, Speed: float32, Turn: float32}}
  Pilot: {fields: {Seat: uint8}}
  Health:
    fields:
      Current: {type: int32, default: 100}
      Armor: uint16
      Mood: Mood
      Secret: uint64
  Purse: {fields: {Coins: int64, Debt: float64}}
  Route:
    layout: packed
    fields:
      Note: {type: string, max: 8}
      Stops: {type: Stop, max: 3}
      Name: {type: string, max: 12}
  Essay: {fields: {Words: {type: uint64, max: 200}}}
  Rack:
    fields:
      Ammo: {type: int16, count: 2}
      Spare: {type: Stop, count: 2}
      Pose: Stop
      Heat: float64
      Lit: bool
  Skin: {fields: {Color: uint8}}
  Kind: {fields: {Template: {type: template, default: self}}}
  Bulk: {fields: {Radius: float32, Half: vec3}}
  Beacon: {toggle: true}
  Frozen: {}
  Stunned: {toggle: true}
singletons:
  Score: {fields: {Points: int32, Leader: entity}}
  Turn: {fields: {Seat: uint8, Card: uint16}}
  Heard: {fields: {Pointed: entity, Ordered: entity, Orders: uint32, Shots: uint32}}
events:
  Died: {fields: {Who: entity, By: entity}}
  Paid: {fields: {Who: entity, Coins: int32}}
  Boom: {fields: {At: vec3}}
  Bell: {}
input:
  fields: {Move: vec2, Fire: bool, Point: entity, Jump: {type: bool, pulse: true}}
commands:
  Order: {fields: {Stops: {type: Stop, max: 3}}}
archetypes:
  Walker: {fragments: [core.Transform, Body]}
  Unit: {from: Walker, fragments: [Health, Skin, Stunned], off: [Stunned]}
  Hero: {from: Unit, fragments: [Pilot, Purse]}
  Crate: {fragments: [core.Transform, Kind, Skin]}
templates:
  Chest: {from: Crate, defaults: {Skin: {Color: 9}}}
  Veteran: {from: Unit, defaults: {Skin: {Color: 7}, Health: {Current: 80}}}
queries:
  Walkers: {write: [core.Transform, Body]}
systems:
  Drive:
    read: [Pilot, input]
    write: [core.Transform, Heard]
    spawn: [Walker]
    emit: [Bell]
  Slide:
    read: [Pilot, input]
    write: [core.LocalTransform]
  Obey:
    read: [Order]
    write: [Heard]
replicate:
  owner: Pilot.Seat
  position: core.Transform.Position
  extents: [Bulk.Radius, Bulk.Half]
  predict: [Slide, Drive]
  fragments:
    core.Transform:
      fields:
        Position: {range: [-4096, 4096], precision: 1/512, interpolate: linear, teleport: 5}
        Rotation: {interpolate: quaternion}
    core.Parent:
    core.LocalTransform:
      fields:
        Position: {range: [-64, 64], precision: 1/16}
    Body:
      fields:
        Yaw: {interpolate: angle, precision: 1/1024}
    Pilot:
    Health:
      fields:
        Current: {range: [-10, 1000]}
        Armor: {to: owner}
        Mood:
    Purse: {to: owner}
    Route:
      fields:
        Stops: {range: [-100, 100], precision: 1/4}
        Name:
    Essay:
    Rack:
      fields:
        Ammo: {range: [-5, 5], interpolate: linear}
        Pose.At: {range: [0, 8], precision: 1/2}
        Pose.At.Y: {to: owner}
        Heat: {interpolate: linear}
        Lit:
    Beacon: {always: true}
    Frozen:
    Stunned:
  singletons:
    Score:
    Turn: {to: owner, subject: Seat}
  events:
    Died: {subject: Who}
    Paid: {to: owner, subject: Who}
    Boom: {subject: At}
    Bell:
