enums:
  Mood: [Calm, Hungry, Afraid]
  Food: [Nothing, {name: Krill, value: 10}, Squid, {name: Kelp, value: 40}]
flags:
  Senses: [Sight, Smell, Current]
structs:
  Meal: {fields: {Prey: entity, At: vec2}}
  FoodStats: {fields: {Energy: int16}}

fragments:
  # Motion comes first, so that a map has to pass it over.
  Motion: {fields: {Velocity: vec3}}
  Body: {fields: {Position: vec3, Length: {type: float32, default: 0.1}}}
  Health: {fields: {Points: {type: int32, default: 100}}}
  Mind: {fields: {Mood: Mood, Senses: Senses}}
  Hunter:
    layout: packed
    fields:
      Name: {type: string, max: 64}
      Target: entity
      Diet: template
      Meals: {type: Meal, max: 4}
      Teeth: {type: uint8, count: 3, default: [48, 44, 12]}
  Larder:
    fields:
      Cell: ivec2
      Corner: {type: ivec3, default: [-1, 2, 3]}
      Favourite: {type: Food, default: Squid}
      Stock: {type: uint16, count: Food, default: {Nothing: 1, Krill: 630, Squid: 2, Kelp: 7}}
      Guard: Health
      Owner: {type: entity, relation: clear}
  Tracker: {fields: {Serial: uint64, Offset: int64, Reading: float64, Working: bool}}
  Asleep: {toggle: true}
  Rooted: {}

singletons:
  Tide: {fields: {Height: float32, Bites: uint32}}
events:
  Bitten: {fields: {Who: entity}}
buffers:
  Depths: {type: uint16, length: 120}
assets:
  Foods: {type: FoodStats, entries: Food}

archetypes:
  Fish: {fragments: [Body, Motion, Health, Mind]}
  Shark: {fragments: [Body, Motion, Health, Mind, Hunter, Asleep], off: [Asleep]}
  Coral: {fragments: [Body, Rooted]}
  Nest: {fragments: [Larder]}
  Buoy: {fragments: [Body, Tracker]}

systems:
  Circle:
    write: [Motion]
    read: [Body]
    kernel: Motion.Velocity = vec3(-Body.Position.Y, Body.Position.X, 0) * 0.02
  Swim:
    write: [Body]
    read: [Motion]
    without: [Asleep]
    kernel: Body.Position += Motion.Velocity * dt
  Hunt:
    read: [Hunter]
    write: [Tide]
    lookup: {write: [Health]}
    emit: [Bitten]
    every: 2
