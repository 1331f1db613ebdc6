# yaml-language-server: $schema=../../../schema/ecsgen.schema.json
imports: [core, collision, navigation, projectile]

constants:
  Players: 4
  # SquadSize bounds the units of one barracks, and of one order.
  SquadSize: 50
  # FogCell is the side of a cell of the fog, in metres.
  FogCell: 4

fragments:
  Owner: {fields: {Seat: uint8}}
  Health: {fields: {Current: {type: int32, default: 100}}}
  Sight: {fields: {Radius: {type: float32, default: 12}}}
  # March is on while a unit is under orders.
  March: {toggle: true, fields: {To: vec3}}
  Squad:
    fields:
      Barracks: {type: entity, relation: clear, inverse: Members}
  Weapon:
    fields:
      Range: {type: float32, default: 8}
      Projectile: template
      # Reload is the time between shots, and Wait the time until the next.
      Reload: {type: float32, default: 1}
      Wait: float32
  Target: {fields: {Who: entity}}
  # Mount names the turret that a vehicle gets.
  Mount: {fields: {Turret: template}}
  Recruiter: {}

singletons:
  Match:
    fields:
      # Reserves are the units and buildings that each player may still order.
      Reserves: {type: int32, count: Players, default: [100, 100, 100, 100]}
      # Forces are those that each player has.
      Forces: {type: int32, count: Players}
      Over: bool
events:
  Fired: {fields: {By: entity, At: entity, Projectile: template}}
  Died: {fields: {Who: entity, At: vec3}}
commands:
  Move:
    fields:
      Units: {type: entity, max: SquadSize}
      To: vec3
  Recruit: {fields: {Kind: template, Count: uint8, Barracks: entity}}
  Build: {fields: {Kind: template, At: vec3}}

buffers:
  # Visible is the fog: each cell has a bit for each player who sees it.
  Visible: {type: uint8}
assets:
  # Homes are where the first barracks stand. The players own them in turn.
  Homes: {type: vec3}
  # Roster lists what players may recruit, and Plans what they may build.
  Roster: {type: template}
  Plans: {type: template}

archetypes:
  Unit:
    from: navigation.Walker
    fragments: [collision.Collider, Owner, Health, Sight, March, Squad]
    defaults: {collision.Collider: {Radius: 0.4}}
    off: [March]
  Building:
    from: navigation.Building
    fragments: [collision.Collider, collision.Box, collision.Static, Owner, Health, Sight]
    defaults:
      navigation.Obstacle: {HalfSize: [1, 1]}
      collision.Box: {HalfSize: [1, 1, 1]}
      Health: {Current: 500}
templates:
  Barracks:
    from: Building
    fragments: [Recruiter]
    defaults: {Health: {Current: 2000}}
  Turret:
    fragments: [core.Transform, core.LocalTransform, core.Parent, Owner, Weapon, Target]

queries:
  Units: {write: [Health], read: [core.Transform, Owner], optional: [March]}
  Marching: {with: [March]}
  Bases: {read: [core.Transform, Owner], with: [Recruiter]}

functions:
  # FogSide returns how many cells the square of the fog has on a side.
  FogSide: |
    func(grid navigation.Grid) int32 { return int32(ceil(float32(max(grid.Size.X, grid.Size.Y)) * grid.CellSize / FogCell)) }
  # FogIndex returns the element of Visible that covers a place. Off the map, that is the nearest one.
  FogIndex: |
    func(side int32, place vec3) int32 {
      return clamp(int32(place.Y/FogCell), 0, side-1)*side + clamp(int32(place.X/FogCell), 0, side-1)
    }

phases: [Orders, Update]
systems:
  Settle:
    phase: Orders
    when: Match.Forces[0] == 0 && Match.Forces[1] == 0 && Match.Forces[2] == 0 && Match.Forces[3] == 0 && !Match.Over
    read: [Homes]
    spawn: [template]
    lookup: {write: [Owner, core.Transform]}
  Enlist:
    phase: Orders
    read: [Recruit, Roster]
    write: [Match]
    spawn: [template]
    lookup: {read: [Recruiter], write: [Owner, Squad, core.Transform]}
  Fortify:
    phase: Orders
    read: [Build, Plans, Visible, navigation.Grid, navigation.Cells]
    write: [Match]
    spawn: [template]
    lookup: {write: [Owner, core.Transform]}
  Direct:
    phase: Orders
    read: [Move]
    lookup: {read: [Owner], write: [March]}
  Equip:
    phase: Orders
    read: [Mount, Owner, core.Transform]
    added: [Mount]
    spawn: [template]
    lookup: {write: [Owner, core.Parent, core.Transform]}
  # Enrol gives all that is new its team, so that projectiles pass their friends.
  Enrol:
    phase: Orders
    read: [Owner]
    write: [collision.Collider]
    added: [Owner]
    kernel: Collider.Team = Owner.Seat + 1

  Scout:
    every: 5
    read: [core.Transform, Owner, Sight, navigation.Grid]
    write: [Visible]
  # Aim picks the nearest enemy that is in range and out of the fog.
  Aim:
    every: 10
    read: [core.Transform, Owner, Weapon, Visible, navigation.Grid]
    write: [Target]
    near:
      Victims: {at: core.Transform.Position, within: Weapon.Range, read: [core.Transform, Owner], with: [Health]}
    kernel: |
      Target.Who = none
      nearest := Weapon.Range * Weapon.Range
      for victim := range Victims {
        gap := victim.Transform.Position - Transform.Position
        if victim.Owner.Seat != Owner.Seat && dot(gap, gap) < nearest {
          if Visible[FogIndex(FogSide(Grid), victim.Transform.Position)]>>Owner.Seat&1 != 0 {
            Target.Who, nearest = victim.Entity, dot(gap, gap)
          }
        }
      }
  # Advance leads each unit to where it was sent. One that has a target stands to shoot.
  Advance:
    read: [navigation.Route]
    write: [March, navigation.Goal]
    lookup: [Target]
    kernel: |
      Goal = navigation.MoveTo(March.To)
      if Target[self].Who != none {
        Goal = navigation.Goal{}
      } else if Route.Given == Goal && Route.Status != navigation.StatusMoving {
        toggle(March, false)
      }
  Trigger:
    read: [Target]
    write: [Weapon]
    lookup: [Owner]
    emit: [Fired]
    kernel: |
      _, alive := Owner[Target.Who]
      Weapon.Wait = max(Weapon.Wait-dt, 0)
      if alive && Weapon.Wait == 0 {
        Weapon.Wait = Weapon.Reload * (0.9 + 0.2*random())
        emit(Fired{By: self, At: Target.Who, Projectile: Weapon.Projectile})
      }
  Fire:
    read: [Fired]
    spawn: [template]
    lookup: {read: [Owner, navigation.Motion], write: [core.Transform, projectile.Launch]}

  Hurt:
    phase: Physics
    read: [projectile.Hit]
    lookup: {write: [Health]}
  # Bury is given only those whose Health changed.
  Bury:
    phase: Physics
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
    phase: Physics
    read: [Owner]
    with: [Health]
    added: [Owner]
    removed: [Owner]
    write: [Match]
  Disarm:
    phase: Physics
    when: Match.Over
    with: [Weapon]
    remove: [Weapon]
