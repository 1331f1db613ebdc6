# yaml-language-server: $schema=../../../schema/ecsgen.schema.json
imports: [core]

constants:
  Players: 2
  # Width is the side of the square map, in cells of one metre.
  Width: 12
  Cells: 144
  # MaxGroup bounds the units of one order.
  MaxGroup: 16

enums:
  Ground: [Land, Water]
structs:
  Cell: {fields: {X: uint8, Y: uint8}}

fragments:
  Owner: {fields: {Seat: uint8}}
  Health: {fields: {Current: {type: int32, default: 100}}}
  Sight: {fields: {Radius: {type: uint8, default: 3}}}
  Motion:
    fields:
      Speed: {type: float32, default: 2}
      Heading: vec3
  # Goal is on while the unit is under way.
  Goal: {toggle: true, fields: {Cell: Cell}}
  Weapon:
    fields:
      Range: {type: float32, default: 2}
      Damage: {type: int32, default: 10}
  Target:
    fields:
      Who: {type: entity, relation: clear, cycles: true, inverse: Attackers}
  # Mount names the turret that a vehicle gets.
  Mount: {fields: {Turret: template}}

singletons:
  Match:
    fields:
      # Reserves are the units that each player may still recruit.
      Reserves: {type: int32, count: Players, default: [20, 20]}
      Units: {type: int32, count: Players}
      Over: bool
events:
  Shot: {fields: {From: entity, At: entity}}
  Died: {fields: {Who: entity, At: vec3}}
commands:
  Move:
    fields:
      Units: {type: entity, max: MaxGroup}
      To: Cell
  Recruit: {fields: {Kind: template, Count: uint8}}
  Build: {fields: {At: Cell}}

buffers:
  Walls: {type: bool, length: Cells}
  # Visible is the fog: each cell has a bit for each player who sees it.
  Visible: {type: uint8, length: Cells}
assets:
  Terrain: {type: Ground}
  # Homes are where each player's recruits appear.
  Homes: {type: Cell}
  # Roster lists what players may recruit.
  Roster: {type: template}
resources:
  # Steer fills Paths and also turns units. With from, only a rollback that changes the map resets it.
  Paths: {type: PathCache, from: [Terrain, Walls]}

archetypes:
  Unit:
    fragments: [core.Transform, Owner, Health, Sight, Motion, Goal]
    off: [Goal]
    capacity: 256
templates:
  Turret:
    fragments: [core.Transform, core.LocalTransform, core.Parent, Owner, Weapon, Target]

queries:
  Units: {write: [Health], read: [core.Transform, Owner], optional: [Goal]}
  Marching: {with: [Goal]}

functions:
  # CellAt returns the cell nearest to a position.
  CellAt: |
    func(p vec3) Cell { return Cell{X: min(uint8(p.X), Width-1), Y: min(uint8(p.Y), Width-1)} }

phases: [Orders, Update, Combat]
systems:
  Enlist:
    phase: Orders
    read: [Recruit, Roster, Homes]
    write: [Match]
    spawn: [template]
    lookup: {write: [Owner, core.Transform]}
  Fortify:
    phase: Orders
    read: [Build, Visible]
    write: [Walls, Paths]
  Direct:
    phase: Orders
    read: [Move]
    lookup: {read: [Owner], write: [Goal]}

  Equip:
    read: [Mount, Owner, core.Transform]
    added: [Mount]
    spawn: [template]
    lookup: {write: [Owner, core.Parent, core.Transform]}
  Steer:
    read: [core.Transform, Terrain, Walls]
    write: [Motion, Goal, Paths]
  Walk:
    read: [Motion]
    write: [core.Transform]
    with: [Goal]
    kernel: Transform.Position += Motion.Heading * (Motion.Speed * dt)
  Scout:
    every: 5
    read: [core.Transform, Owner, Sight]
    write: [Visible]

  # Aim picks the nearest enemy that is in range and out of the fog.
  Aim:
    phase: Combat
    every: 30
    parallel: true
    read: [core.Transform, Owner, Weapon, Target, Visible]
    near:
      Victims: {at: core.Transform.Position, within: Weapon.Range, read: [core.Transform, Owner], with: [Health]}
    # A kernel cannot write a relation, so it queues it as an add.
    add: [Target]
    kernel: |
      var target entity
      nearest := Weapon.Range * Weapon.Range
      for victim := range Victims {
        gap := victim.Transform.Position - Transform.Position
        if victim.Owner.Seat != Owner.Seat && dot(gap, gap) < nearest {
          if c := CellAt(victim.Transform.Position); Visible[c.Y*Width+c.X]>>Owner.Seat&1 != 0 {
            target, nearest = victim.Entity, dot(gap, gap)
          }
        }
      }
      if target != Target.Who {
        add(Target{Who: target})
      }
  Fire:
    phase: Combat
    every: 30
    read: [Weapon, Target]
    lookup: {write: [Health]}
    emit: [Shot]
  # Bury is given only the units whose Health changed.
  Bury:
    phase: Combat
    read: [Health, core.Transform]
    changed: [Health]
    emit: [Died]
    despawn: true
    kernel: |
      if Health.Current <= 0 {
        emit(Died{Who: self, At: Transform.Position})
        despawn()
      }
  Census:
    phase: Combat
    read: [Owner]
    with: [Health]
    added: [Owner]
    removed: [Owner]
    write: [Match]
  Disarm:
    phase: Combat
    when: Match.Over
    with: [Weapon]
    remove: [Weapon]
