# A match in which most of the world never changes.
fragments:
  Site: {fields: {At: vec3}}
  Drive: {fields: {Speed: vec3}}
  Ore: {fields: {Tons: int32, Grade: uint32, Tilt: quat}}
singletons:
  Worked: {fields: {Rocks: {type: entity, count: 1024}}}
buffers:
  Ground: {type: uint16}
input:
  fields: {Throttle: float32}

archetypes:
  Rock: {fragments: [Site, Ore]}
  Truck: {fragments: [Site, Drive]}

systems:
  Order:
    read: [input]
    write: [Drive]
  Haul:
    read: [Drive]
    write: [Site]
    kernel: Site.At += Drive.Speed * dt
  # Mine takes from a few rocks all over their table, and replaces one.
  Mine:
    write: [Worked]
    lookup: {write: [Ore]}
    spawn: [Rock]
    despawn: true
  Pave:
    every: 120
    write: [Ground]
