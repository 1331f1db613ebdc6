imports: [github.com/ecsgen/ecsgen/projectile/actor/bindingdata]

constants:
  TickRate: 30
  # The arena reaches this far from its centre.
  HalfWidth: 96
  HalfHeight: 54
  BeaconRadius: 9
  ShipHealth: 200
  # Reload times, in ticks.
  GunReload: 2
  MineReload: 45
  MissileReload: 120

enums:
  # Side is one of the two teams.
  Side: [Cyan, Amber]
  # Shutdown says whether the server is stopping, and whether it has cut the match short for that.
  Shutdown: [None, Announced, CutShort]

flags:
  # Weapons has a bit for each trigger.
  Weapons: [Gun, Mine, Missile]

structs:
  # Controls are what a human or a bot asks of a ship.
  Controls:
    fields:
      Move: vec2
      # Aim is a place in the arena.
      Aim: vec2
      Fire: Weapons

input:
  fields:
    Controls: Controls
    # Pulled has each trigger once for each pull, so that a tap between two ticks fires too.
    Pulled: {type: Weapons, pulse: true}

commands:
  # Steer stands in for the input of a bot, which has no seat. Only the host's counts.
  Steer:
    fields: {Ship: entity, Controls: Controls}
  # Announce tells the players of a shutdown. Only the host's counts.
  Announce:
    fields: {Shutdown: Shutdown}

fragments:
  # Unit is a ship or a drone.
  Unit:
    fields: {Side: Side, Health: float32}
  # Motion eases Velocity towards Want.
  Motion:
    fields: {Velocity: vec3, Want: vec3}
  # Ship is what a player flies.
  Ship:
    fields:
      Controls: Controls
      # Gun, Mine and Missile count the ticks until each is loaded.
      Gun: uint8
      Mine: uint8
      Missile: uint8
      # Launched is the tick on which it last asked for a missile.
      Launched: uint64
      Kills: uint32
  # Drone is one of the swarm.
  Drone:
    fields:
      # Post is the beacon or ship that it circles while no foe is near.
      Post: entity
      # It circles Goal at a distance of Orbit. Spin is its own, from -1 to 1.
      Goal: vec3
      Orbit: float32
      Spin: float32
      Reload: uint8
      # Heavy ones lob shells.
      Heavy: bool
  # Beacon scores for the side that holds it.
  Beacon:
    fields:
      # Charge runs from -1, for Cyan, to 1, for Amber.
      Charge: float32

singletons:
  # Rules are set by the host before the match.
  Rules:
    fields:
      Drones: {type: uint32, default: 3000}
      # Ships is how many players there are. Bots fill in for missing humans.
      Ships: {type: uint8, default: 6}
      Seconds: {type: uint32, default: 120}
  # Score has each side's points.
  Score:
    fields: {Points: {type: uint32, count: 2}}
  # Server has the last that was announced.
  Server:
    fields: {Shutdown: Shutdown}

events:
  # Burst is an explosion, for drawing.
  Burst:
    fields: {At: vec2, Radius: float32, Side: Side}

resources:
  # Radar has the units that drones can see on this tick.
  Radar: {type: Radar}

archetypes:
  # Swarmer is a drone.
  Swarmer:
    fragments: [core.Transform, collision.Collider, Unit, Motion, Drone]
    defaults: {Unit: {Health: 4}, collision.Collider: {Radius: 0.6}}

templates:
  Flagship:
    fragments: [core.Transform, collision.Collider, Unit, Motion, Ship]

queries:
  Drones: {read: [core.Transform, Unit, Motion, Drone]}
  Ships: {read: [core.Transform, Unit, Motion, Ship, core.Possession]}
  Beacons: {read: [core.Transform, Beacon]}
  Shots: {read: [core.Transform, projectile.Shot, projectile.Flight]}

functions:
  # Holder returns the side that a beacon's charge leans to, and whether it is enough to score.
  Holder: |
    func(charge float32) (Side, bool) {
      if charge > 0 {
        return SideAmber, charge >= 0.5
      }
      return SideCyan, charge <= -0.5
    }

systems:
  # Listen notes what the server announces.
  Listen:
    read: [Announce]
    write: [Server]
  # Muster replaces the drones that each side has lost.
  Muster:
    when: core.Match.Phase != core.PhaseWaiting
    read: [Unit, Rules, core.Match]
    with: [Drone]
    queries: {Ships: Ships, Beacons: Beacons}
    spawn: [Swarmer]
  # Pilot takes each ship's controls from its human or its bot.
  Pilot:
    read: [input, Steer, core.Possession]
    write: [Ship, Motion]
    lookup: {write: [Ship]}
  # Swarm has each drone close in on its orbit, circle, and keep off the walls.
  Swarm:
    read: [core.Transform, Drone]
    write: [Motion]
    kernel: |
      sight := Drone.Goal - Transform.Position
      ahead := normalize(sight)
      closing := clamp((length(sight) - Drone.Orbit) * 0.2, -1, 1)
      Motion.Want = ahead*(closing*12) + vec3(-ahead.Y, ahead.X, 0)*(Drone.Spin*8)
      inner := vec3(HalfWidth-8, HalfHeight-8, 0)
      Motion.Want += (clamp(Transform.Position, -inner, inner) - Transform.Position) * 3
  # Move flies ships and drones, and keeps them in the arena.
  Move:
    write: [core.Transform, Motion]
    kernel: |
      Motion.Velocity += (Motion.Want - Motion.Velocity) * (4 * dt)
      edge := vec3(HalfWidth, HalfHeight, 0)
      Transform.Position = clamp(Transform.Position + Motion.Velocity*dt, -edge, edge)
  # Shoot fires the ships' weapons.
  Shoot:
    when: &playing core.Match.Phase == core.PhasePlaying
    read: [core.Transform]
    write: [Ship]
    spawn: [template]
    lookup: {write: [core.Transform, projectile.Launch]}
  # Scan fills the radar.
  Scan:
    read: [core.Transform, Unit]
    optional: [Ship]
    write: [Radar]
  # Hunt gives each drone a goal, and fires at the nearest foe.
  Hunt:
    read: [core.Transform, Unit, Radar, core.Match]
    write: [Drone]
    spawn: [template]
    lookup: {write: [core.Transform, projectile.Launch]}
  # Hurt applies the hits, and scores the kills.
  Hurt:
    phase: Physics
    when: *playing
    read: [projectile.Hit, projectile.Died]
    write: [Score]
    lookup:
      read: [projectile.Blast, projectile.Shot]
      write: [Unit, Ship, core.Transform, collision.Collider]
    emit: [Burst]
    despawn: true
  # Capture charges each beacon for the side with more units on it, and scores for its holder.
  Capture:
    phase: Physics
    when: *playing
    every: 6
    before: [Hurt]
    read: [core.Transform]
    write: [Beacon, Score]
    near:
      # The distance is BeaconRadius and room for the largest unit.
      Units: {at: core.Transform.Position, within: 11, read: [core.Transform, collision.Collider, Unit]}
    kernel: |
      lead := 0
      for u := range Units {
        if length(u.Transform.Position-Transform.Position)-u.Collider.Radius <= BeaconRadius {
          lead += 2*int32(u.Unit.Side) - 1
        }
      }
      Beacon.Charge = clamp(Beacon.Charge + float32(clamp(lead, -1, 1))/8, -1, 1)
      if side, held := Holder(Beacon.Charge); held {
        Score.Points[side]++
      }

# What state sync sends. Lockstep and rollback send only inputs and commands.
replicate:
  owner: core.Possession.Seat
  predict: [Pilot, Move]
  fragments:
    core.Transform:
      fields:
        Position: {range: [-256, 256], precision: 1/32, interpolate: linear, teleport: 20}
    Unit:
    Motion: {fields: {Velocity: {range: [-32, 32], precision: 1/4, interpolate: linear}}}
    Drone: {fields: {Heavy: }}
    Ship:
    Beacon:
    projectile.Shot: {fields: {Team: }}
    projectile.Flight: {fields: {Velocity: {range: [-128, 128], precision: 1}}}
  singletons: {Rules: , Score: , Server: }
  events:
    Burst:
