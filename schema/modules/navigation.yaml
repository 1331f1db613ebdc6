# Package navigationdata is generated from the built-in module navigation: agents that find their way over a grid
# and avoid each other. Its units are metres and seconds.
package: navigationdata
module: navigation
imports: [core]
constructor: github.com/ecsgen/ecsgen/runtime/navigation.NewSystems
views: github.com/ecsgen/ecsgen/runtime/navigation/internal/views

enums:
  # Up is the axis that agents do not move along.
  Up:
    # They walk on X and Y, as in a 2D game.
    - Z
    # They walk on X and Z.
    - Y
  # Order is what a Goal asks for.
  Order: [Stop, Move, Chase]
  # Status is how far an agent has come with its Goal.
  Status:
    # It has no goal, its target is dead, or the goal is not finite.
    - Idle
    - Moving
    # It stands at its goal, within reach of it, or against others who have arrived there.
    - Arrived
    # It has come as near as it can to a goal that it cannot reach.
    - Stranded
  # Need is what an agent waits for.
  Need: [Nothing, Waypoint, Field]
  # Gait is whether an agent tries to get anywhere. One that is Resting stands, and has Awake off.
  Gait: [Standing, Walking, Resting]

structs:
  # Layout places a grid in the world.
  Layout:
    fields: &layout
      # Size counts the cells. With none, the ground is open and endless.
      Size: ivec2
      # Origin is the low corner of cell (0, 0), in the ground plane.
      Origin: vec2
      # CellSize is the length of a cell's side.
      CellSize: {type: float32, default: 1}
      Up: Up
  # Cell is one square of the grid.
  Cell:
    fields:
      # Cost is that of crossing its ground. 0 is a wall.
      Cost: uint8
      # Clearance is the side, up to 8 cells, of the largest open square that has this cell as its low corner.
      # It is 0 in a wall and under an Obstacle.
      Clearance: uint8
  # Field is a flow field. It leads agents of one size to the part of a sector that holds its Goal.
  Field:
    fields:
      Goal: ivec2
      # Size is the agents' width in cells, or 0 if the field is unused.
      Size: uint8
      # Stale says that the grid has changed where it has searched.
      Stale: bool
      # FirstPage begins the list of its pages. Pages are numbered from 1.
      FirstPage: uint32
      # Started and Used are ticks.
      Started: uint64
      Used: uint64
  # Page holds a field's values for the portals on the two high sides of one sector.
  Page:
    fields:
      Field: uint32
      Sector: uint32
      # Next is the field's next page, or the next free one.
      Next: uint32
      # Chain is the next page of its bucket.
      Chain: uint32
      # Closed has a bit for each value that is final.
      Closed: uint32
      # Values are costs to the goal, in quarters, or 0 where none is known.
      Values: {type: uint32, count: 16}

fragments:
  # Agent is a disc that walks. The game may change it at any time.
  Agent:
    fields:
      Radius: {type: float32, default: 0.4}
      Speed: {type: float32, default: 3}
  # Goal is an agent's order, such as MoveTo and Chase return. Only the game writes it. Its zero value stops the agent.
  Goal:
    fields:
      Order: Order
      # Place is where to move to.
      Place: vec3
      # Target is whom to chase.
      Target: entity
      # Within is how near is near enough: to Place from the agent's centre, or to Target from edge to edge.
      Within: float32
  # Route is set by the module. Its places are in the ground plane.
  Route:
    fields:
      Status: Status
      # Unreachable says that no way leads to the goal.
      Unreachable: bool
      # End is the goal, or the nearest place to it that the agent can reach.
      End: vec2
      # Waypoint is what the agent walks straight towards.
      Waypoint: vec2
      # Given is the Goal that the rest is about, and Radius the agent's.
      Given: Goal
      Radius: float32
      # Seen is where the goal or the target last was.
      Seen: vec2
      # To is the point to get within Reach of, and Planned what it was when the agent last set out or got a waypoint.
      To: vec2
      Planned: vec2
      Reach: float32
      # Exact says that End follows To, and Direct that Waypoint follows End.
      Exact: bool
      Direct: bool
      # Buried says that the agent is in a wall or off the map, and that Waypoint leads out.
      Buried: bool
      Need: Need
      # Wait is the time until it next needs its way checked.
      Wait: float32
      # Turn is how near to the waypoint it looks for the next. Until then it only checks its way.
      Turn: float32
      # Version is the grid's when the waypoint was found, or 0 if that was not for this goal.
      Version: uint32
      # Field is the one that it last used, and Left that field's cost from the waypoint, or 0.
      Field: uint16
      Left: uint32
  # Motion is set by the module. It is in the ground plane.
  Motion:
    fields:
      At: vec2
      Velocity: vec2
      # Preferred is the velocity that the agent would have if it were alone.
      Preferred: vec2
      # Goal is where its walk ends.
      Goal: vec2
      Gait: Gait
      # Reach is how far it looks for others.
      Reach: float32
      # Jammed is how long it has made no headway, Stalled how long it has been held up at the end of its walk,
      # and Still how long it has stood undisturbed.
      Jammed: float32
      Stalled: float32
      Still: float32
      # Opposed is 1 while it meets agents who stand or come the other way. Those behind it take that on, and it fades.
      Opposed: float32
  # Awake is off while an agent rests.
  Awake: {toggle: true}
  # Obstacle blocks the cells that a box around the entity's position overlaps, for as long as the entity has it.
  # Transform's Rotation and Scale do not change it.
  Obstacle:
    fields:
      HalfSize: {type: vec2, default: [0.5, 0.5]}
  # Footprint is added by the module to an Obstacle. It blocks the cells from Min up to, but not including, Max.
  Footprint:
    fields: {Min: ivec2, Max: ivec2}

singletons:
  # Grid is set by the module, from the world's map, at the start of the first tick.
  Grid:
    fields:
      <<: *layout
      # Version is 1 once the map is loaded, and counts the ticks that have changed a cell since.
      Version: uint32
      # Changed says that the latest tick did.
      Changed: bool
  # Budget bounds the steps that finding ways takes in a tick. The game may change it at any time.
  Budget:
    fields:
      Steps: {type: uint32, default: 16000}
      # PerAgent is added for each agent.
      PerAgent: {type: uint32, default: 1}
  # Crowd is set by the module.
  Crowd:
    fields:
      # Widest is at least the greatest radius of an agent.
      Widest: float32
  # Work is set by the module.
  Work:
    fields:
      # Steps is how many the latest tick took.
      Steps: uint32
      # Started counts the fields that were ever begun, or begun again.
      Started: uint32
      # NextWaypoint and NextField are the agents, by row, whose turn it is for each.
      NextWaypoint: uint32
      NextField: uint32
      # Searching says that the field Field is being extended to the cell From.
      Searching: bool
      Field: uint16
      From: ivec2
      # Fields and Pages count those that were ever used.
      Fields: uint32
      Pages: uint32
      FreePage: uint32

events:
  # Paint gives a cost to the cells from Min to Max, both included. The game emits it. 0 makes walls.
  Paint:
    fields: {Min: ivec2, Max: ivec2, Cost: uint8}
  # Arrived reports that an agent's Status has become Arrived.
  Arrived:
    identity: [Agent]
    fields: {Agent: entity}
  # Unreachable reports that no way leads to an agent's goal. It walks to Nearest instead.
  Unreachable:
    identity: [Agent]
    fields: {Agent: entity, Nearest: vec3}

assets:
  # MapLayout has one entry, from navigation.WithMap, or none.
  MapLayout: {type: Layout}
  # MapCosts has the cost that each cell starts with, or is empty if all are 1.
  MapCosts: {type: uint8}

buffers:
  # Cells is the grid, row by row. Only the module writes it: a game emits Paint, or spawns an Obstacle.
  Cells: {type: Cell}
  # Covers is the module's count of the obstacles on each cell.
  Covers: {type: uint16}
  # Surveys is the module's note, for each sector, of the sizes whose ways through it the budget has paid for.
  Surveys: {type: uint8}
  # Fields holds the module's flow fields.
  Fields: {type: Field}
  # Pages holds the values of the module's flow fields.
  Pages: {type: Page}
  # Buckets is the module's hash table from a field and a sector to a page.
  Buckets: {type: uint32}

resources:
  # Graphs holds the regions and portals of the grid, for each size of agent.
  Graphs: {type: github.com/ecsgen/ecsgen/runtime/navigation/internal/sectors.Graphs, private: true, from: [Grid, Cells]}
  # Scratch is room for searches.
  Scratch: {type: github.com/ecsgen/ecsgen/runtime/navigation/internal/grid.Scratch, private: true}

archetypes:
  # Walker is an agent. A game's own archetypes start from it.
  Walker: {fragments: [core.Transform, Agent, Goal, Route, Motion, Awake]}
  # Building is an obstacle and nothing else.
  Building: {fragments: [core.Transform, Obstacle]}

functions:
  # MoveTo is the order to walk to a place.
  MoveTo: "func(place vec3) Goal { return Goal{Order: OrderMove, Place: place} }"
  # Chase is the order to get within a distance of an entity, from edge to edge, and to stay there.
  Chase: "func(target entity, within float32) Goal { return Goal{Order: OrderChase, Target: target, Within: within} }"
  # OnPlane returns the part of a position that lies in the ground plane.
  OnPlane: |
    func(up Up, position vec3) vec2 {
      if up == UpY {
        return position.XZ
      }
      return position.XY
    }
  # InSpace returns the position that lies at a place of the ground plane, and is as high as another.
  InSpace: |
    func(up Up, place vec2, level vec3) vec3 {
      if up == UpY {
        return vec3(place.X, level.Y, place.Y)
      }
      return vec3(place, level.Z)
    }
  # CellAt returns the cell at a place of the ground plane. It may be off the map.
  CellAt: "func(grid Grid, place vec2) ivec2 { return ivec2(floor((place - grid.Origin) / grid.CellSize)) }"
  # CellIndex returns a cell's index in Cells, or -1 if it is off the map.
  CellIndex: |
    func(grid Grid, cell ivec2) int32 {
      if min(cell.X, cell.Y) < 0 || cell.X >= grid.Size.X || cell.Y >= grid.Size.Y {
        return -1
      }
      return cell.Y*grid.Size.X + cell.X
    }
  # Usable returns a radius, speed or distance as the module takes it: 0 if it is negative or NaN, and a million at most.
  Usable: |
    func(x float32) float32 {
      if x > 0 {
        return min(x, 1e6)
      }
      return 0
    }
  # UsableGoal returns a goal as the module takes it. That holds no NaN, so it equals itself.
  UsableGoal: |
    func(goal Goal) Goal {
      if goal.Within != goal.Within {
        goal.Within = 0
      }
      if goal.Place != goal.Place {
        if goal.Place = (vec3{}); goal.Order == OrderMove {
          goal.Order = OrderStop
        }
      }
      return goal
    }
  # Width returns how many cells a gap must have for an agent to pass it, from 1 to 8.
  Width: "func(grid Grid, radius float32) int32 { return (clamp(int32(Usable(radius)/grid.CellSize*256), 1, 1024) + 127) >> 7 }"
  # BodyRadius returns the radius that an agent has among others, which is at least a centimetre.
  BodyRadius: |
    func(radius float32) float32 {
      if radius > 0.01 {
        return min(radius, 1e6)
      }
      return 0.01
    }
  # Limited returns a vector, shortened if it is longer than most.
  Limited: |
    func(v vec2, most float32) vec2 {
      if size := length(v); size > most {
        return v * (most / size)
      }
      return v
    }

# Agents move before phase Physics, so that colliders, triggers and projectiles meet them where they end the tick.
phases: [Navigation, Physics]

systems:
  # FitBuffers is for a save from before the first step. That has no grid, but has the buffers that its own world's map needed.
  FitBuffers:
    phase: First
    when: Grid.Version == 0
    write: [Cells, Covers, Surveys, Fields, Pages, Buckets]
  # LoadMap fills the grid from the world's map.
  LoadMap:
    phase: First
    when: Grid.Version == 0
    read: [MapLayout, MapCosts]
    write: [Grid, Cells]
  # EditGrid applies Paint, and follows the obstacles as they come, move and go.
  EditGrid:
    phase: Navigation
    read: [core.Transform, Obstacle, Paint, Work, Pages, Buckets]
    write: [Footprint, Grid, Cells, Covers, Surveys, Fields]
    optional: [Footprint]
    queries:
      Cleared: {write: [Footprint], without: [Obstacle]}
    removed: [Footprint]
    add: [Footprint]
    remove: [Footprint]
  # MeasureCrowd lowers Crowd.Widest when the widest agents have gone. Avoid raises it.
  MeasureCrowd:
    phase: Navigation
    every: 64
    read: [Agent]
    write: [Crowd]
  # Wake finds the resting agents that have something to react to. It assigns nothing, so the others stay unwritten.
  Wake:
    phase: Navigation
    read: [core.Transform, Agent, Goal, Route, Motion, Grid, Cells]
    lookup: {read: [core.Transform], write: [Awake]}
    kernel: |
      if Motion.Gait != GaitResting {
        return
      }
      stranded := Route.Status == StatusStranded
      wake := OnPlane(Grid.Up, Transform.Position) != Motion.At || stranded && !Route.Unreachable
      if Goal != Route.Given || Agent.Radius != Route.Radius {
        wake = wake || UsableGoal(Goal) != Route.Given || Usable(Agent.Radius) != Route.Radius
      }
      if Goal.Order == OrderChase && Route.Status != StatusIdle {
        target, alive := Transform[Goal.Target]
        wake = wake || !alive || OnPlane(Grid.Up, target.Position) != Route.Seen
      }
      if Grid.Changed {
        wake = wake || stranded || Cells[CellIndex(Grid, CellAt(Grid, Motion.At))].Clearance == 0
      }
      if wake {
        toggle(self, Awake, true)
      }
  # Aim takes up new orders, follows targets, and decides whether an agent sets out or has arrived.
  Aim:
    phase: Navigation
    read: [core.Transform, Agent, Goal, Grid, Cells]
    write: [Route, Motion]
    with: [Awake]
    lookup: [core.Transform, Agent, Obstacle]
    emit: [Arrived]
    kernel: |
      at, radius := OnPlane(Grid.Up, Transform.Position), Usable(Agent.Radius)
      buried := Grid.Size.X > 0 && Cells[CellIndex(Grid, CellAt(Grid, at))].Clearance == 0
      jumped := !(length(at-Motion.At) <= Grid.CellSize)
      stopped := Motion.Gait != GaitWalking && !Route.Buried
      resized := radius != Route.Radius && Width(Grid, radius) != Width(Grid, Route.Radius)
      Motion.At, Route.Radius = at, radius

      goal := UsableGoal(Goal)
      to, reach, valid := OnPlane(Grid.Up, goal.Place), Usable(goal.Within), goal.Order == OrderMove
      chasing, seen := Goal.Order == OrderChase, to
      if chasing {
        target, alive := Transform[Goal.Target]
        box, solid := Obstacle[Goal.Target]
        seen, valid = OnPlane(Grid.Up, target.Position), alive
        to = clamp(at, seen-box.HalfSize, seen+box.HalfSize)
        reach += (radius + Usable(Agent[Goal.Target].Radius)) * 1.25 // any nearer, and it would push its target
        if solid { // it blocks whole cells
          reach += Grid.CellSize * 1.5
        }
      }
      valid = valid && dot(to, to) <= 1e30
      fresh, left := goal != Route.Given, length(to-at)
      drifted := length(to-Route.Planned) > max(Grid.CellSize, left*0.25)
      Route.Given, Route.Seen, Route.To, Route.Reach = goal, seen, to, reach
      Route.Unreachable = Route.Unreachable && valid && !(fresh && (drifted || Route.Status != StatusMoving))

      was, status, start := Route.Status, Route.Status, false
      switch {
      case !valid:
        status = StatusIdle
      case left <= reach:
        status, Route.Unreachable = StatusArrived, false
      case was == StatusMoving && stopped && !fresh && Route.Unreachable:
        status = StatusStranded
      case was == StatusMoving && stopped && !fresh && !chasing:
        status = StatusArrived
      case was == StatusMoving:
        start = drifted
      case was == StatusStranded:
        start = drifted || jumped || !Route.Unreachable
      default:
        start = fresh || chasing || jumped || was == StatusIdle
      }
      if start {
        status, Route.Planned, Route.Exact, Route.Direct = StatusMoving, to, true, true
      }
      Route.Status = status
      if status == StatusArrived && (was != StatusArrived || fresh) {
        emit(Arrived{Agent: self})
      }

      if start || jumped || buried != Route.Buried {
        Route.Need, Route.Version, Route.Left, Route.Waypoint = NeedWaypoint, 0, 0, at
      } else if resized || fresh && !Route.Exact || status == StatusStranded && Grid.Changed {
        Route.Need, Route.Version = NeedWaypoint, 0
      }
      if status == StatusMoving || buried {
        Motion.Gait = GaitWalking
      } else {
        if Motion.Gait == GaitWalking { // it has had no warning to slow down
          Motion.Velocity *= 0.5
        }
        Motion.Gait = GaitStanding
        if fresh || chasing && status != StatusStranded || jumped || !valid { // otherwise those with the same goal may stop against it
          Motion.Goal = at
        }
      }
      if start {
        Motion.Stalled = 0
      }
      if jumped {
        Motion.Velocity = vec2{}
      }
      Route.Buried = buried
  # Plan gives waypoints to the agents that need one, and extends the fields for them, as far as the Budget goes.
  Plan:
    phase: Navigation
    read: [core.Transform, Agent, Grid, Budget, Cells]
    write: [Route, Work, Surveys, Fields, Pages, Buckets, Graphs, Scratch]
    lookup: [Obstacle]
    emit: [Unreachable]
  # Steer points each walking agent at its waypoint.
  Steer:
    phase: Navigation
    read: [Agent, Crowd]
    write: [Route, Motion]
    with: [Awake]
    kernel: |
      // It must see the widest agent before they touch, but not so many that Avoid would miss some.
      radius := BodyRadius(Agent.Radius)
      notice := clamp(3*Usable(Agent.Speed)*dt, 3*radius, 8*radius)
      Motion.Reach = min(radius+max(Crowd.Widest, radius)*1.2+notice, max(16*radius, 1))
      Motion.Preferred = vec2{}
      if Motion.Gait != GaitWalking {
        return
      }
      if Route.Exact {
        Route.End = Route.To
      }
      Motion.Goal = Route.End
      if Route.Buried {
        Motion.Goal = Route.Waypoint
      } else if Route.Direct {
        Route.Waypoint = Route.End
      }
      if Route.Direct && Route.Given.Order == OrderChase { // it does not slip through the ring around its target
        Motion.Jammed = min(Motion.Jammed, 7)
      }
      way := Route.Waypoint - Motion.At
      Motion.Preferred = way * min(Usable(Agent.Speed)/max(length(way), 1e-6), 1/dt)
      Route.Wait -= dt
      if Route.Wait <= 0 && Route.Need == NeedNothing {
        Route.Need = NeedWaypoint
      }
  # Avoid chooses each agent's velocity: first the one that it would like among its neighbours, and then as much of that as
  # runs into none of them. It also decides when a walk is over.
  Avoid:
    phase: Navigation
    read: [Agent, Route]
    write: [Motion, Crowd]
    with: [Awake]
    lookup: {write: [Awake]}
    near:
      # The limit bounds the cost of a heap. A packed crowd stays below it.
      Others: {at: Motion.At, within: Motion.Reach, most: 256, read: [Agent, Route, Motion]}
    kernel: |
      const inertia = 0.12 // seconds to take up a new velocity
      const horizon = 0.8  // seconds for which it foresees collisions
      const room = 0.2     // the gap that two agents like, as a share of both radii
      radius, top := BodyRadius(Agent.Radius), max(Usable(Agent.Speed), 1e-6)
      Crowd.Widest = max(Crowd.Widest, radius)
      shuffle := min(top, 8*radius) // a small, fast agent would overshoot its room
      walking, left := Motion.Gait == GaitWalking, length(Motion.Goal-Motion.At)
      ahead := Motion.Preferred * (1 / top)
      // A course is half what an agent does and half what it wants, so that two who block each other still step aside.
      course := (Motion.Velocity + Motion.Preferred) * 0.5
      stirring := walking || length(course) > 0.02*shuffle
      // This parts agents on one spot, and breaks symmetry.
      noise := vec2(random()-0.5, random()-0.5) * (radius * 0.001)
      // Those who are stuck squeeze past oncoming agents. As a last resort they slip through all but those who go their way.
      squeeze, against := 1-clamp((Motion.Jammed-6)*0.25, 0, 0.5), -0.5*top
      if Motion.Jammed > 9 {
        squeeze, against = 0.01, 0.5*top
      }

      var dodge, push vec2
      var queue float32
      headway := max(0.07, 2*dt)
      met, tight := false, false
      for o := range Others {
        to, both := o.Motion.At-Motion.At+noise, radius+BodyRadius(o.Agent.Radius)
        weight := 2 - 2*radius/both // the smaller one gives way more
        sameWay := dot(o.Motion.Preferred, ahead)
        if sameWay < against {
          both *= squeeze
        }
        distance := sqrt(dot(to, to) + 1e-12)
        normal, gap := to*(1/distance), distance-both
        push -= normal * (clamp(1-gap/(room*both), 0, 2) * weight)
        tight = tight || gap < top*headway

        // Move across the line of approach just fast enough to miss. Nearly head on, both choose their right.
        // Nobody dodges what stands at its goal, or the one who comes for it.
        closing := course - (o.Motion.Velocity+o.Motion.Preferred)*0.5
        nearing, squared := dot(to, closing), dot(closing, closing)
        dodging := false
        if nearing > 0 && nearing < squared*horizon && (!walking || distance < left-radius) {
          inverse := 1 / sqrt(squared)
          miss, berth := cross(closing, to)*inverse, 1.1*both
          if sought := o.Motion.Goal - Motion.At; abs(miss) < berth && dot(sought, sought) > both*both {
            if miss < -0.1*both {
              berth = -berth
            }
            wait := nearing * inverse * inverse
            dodge += vec2(closing.Y, -closing.X) * ((berth - miss) * (1 - wait*(1/horizon)) / (wait + 0.15) * inverse * weight)
            dodging = true
          }
        }

        // Hold back behind slow agents who go the same way. Otherwise the ranks behind pack a crowd until no lane can open.
        if front := dot(normal, ahead); sameWay > 0 && front > 0 {
          queue += sameWay * front * max(top-dot(o.Motion.Velocity, ahead), 0) * clamp(1-gap*(0.6/radius), 0, 1)
        }

        if touching := gap < room*both; o.Motion.Gait != GaitWalking && (touching && stirring || dodging && walking) {
          met = met || touching
          if o.Motion.Gait == GaitResting {
            toggle(o.Entity, Awake, true)
          }
        }
      }

      // Few need a second look, so it is a loop of its own, which is mostly jumped over.
      joined, plugged := false, false
      Motion.Opposed = max(Motion.Opposed-dt*0.1, 0)
      if walking && (met || Motion.Opposed < 0.5 && queue > 0.2*top*top) {
        for o := range Others {
          to, both := o.Motion.At-Motion.At, radius+BodyRadius(o.Agent.Radius)
          inFront := dot(to, ahead) > 0
          if o.Motion.Gait != GaitWalking {
            if length(to) < (1+room)*both {
              joined = joined || length(o.Motion.Goal-Motion.Goal) < both && o.Route.Reach < Route.Reach+both
              plugged, Motion.Opposed = plugged || inFront && o.Route.Unreachable, 1
            }
          } else if dot(o.Motion.Goal-o.Motion.At, Motion.Goal-Motion.At) < 0 && dot(o.Motion.Preferred, ahead) < 0 {
            Motion.Opposed = 1
          } else if inFront && dot(o.Motion.Velocity, ahead) < 0.7*top {
            Motion.Opposed = max(Motion.Opposed, o.Motion.Opposed-dt*0.1)
          }
        }
      }

      // With nobody against them, as at a gap, agents follow closely.
      queue *= lerp(0.5, 1.15, min(4*Motion.Opposed, 1)) / (top * top)
      want := Limited(dodge*1.8, top*1.5)
      if walking {
        // One that makes no headway bears right, which takes it round what will not move and turns a knot of agents.
        veer := clamp((Motion.Jammed-1.5)*0.5, 0, 0.7)
        if !tight || Motion.Jammed > 9 { // with nobody in its way, that would only hold it against a wall
          veer = 0
        }
        want += lerp(Motion.Preferred, vec2(ahead.Y, -ahead.X)*top, veer)*max(1-queue, 0.2) + push*(shuffle*0.65)
      } else {
        want += push * shuffle
        want -= Limited(want, shuffle*0.05) // friction, without which a group would creep for ever
      }
      v := lerp(Motion.Velocity, Limited(want, top), dt/(dt+inertia))

      // Close no gap faster than both can stop. That passes no pressure on, so a deep crowd is no tighter than a shallow one.
      var overlap vec2
      if tight {
        for o := range Others {
          to, both := o.Motion.At-Motion.At+noise, radius+BodyRadius(o.Agent.Radius)
          if near := both + top*headway; dot(to, to) < near*near {
            if dot(o.Motion.Preferred, ahead) < against {
              both *= squeeze
            }
            distance := sqrt(dot(to, to) + 1e-12)
            normal, gap := to*(1/distance), distance-both
            allowed := max(gap, 0)*(1/headway) + 0.85*max(dot(o.Motion.Velocity, normal), 0)
            v -= normal * max(dot(v, normal)-allowed, 0)
            overlap += normal * min(gap, 0)
          }
        }
      }
      // What overlaps all the same springs apart. A low tick rate needs a softer spring, or it would ring.
      v = Limited(v+Limited(overlap, radius*0.5)*min(120*dt, 0.2/dt), Usable(Agent.Speed))

      full := dot(Motion.Preferred, Motion.Preferred)
      if plugged && walking && !Route.Unreachable { // the stranded stand in the mouth of a gap that is too narrow for them
        Motion.Jammed = min(Motion.Jammed+6*dt, 12)
      } else if dot(Motion.Velocity, Motion.Preferred) < 0.15*full && queue < 0.8 {
        if Motion.Jammed += dt; Motion.Jammed > 9 {
          Motion.Jammed = 12 // time enough to get through
        }
      } else {
        Motion.Jammed = max(Motion.Jammed-2*dt, 0)
      }
      if walking {
        v = Limited(v, left/(dt+inertia)) // from this speed it coasts on to its goal
        // Against those who have arrived, or next to a goal that it cannot stand on, it tries a little longer. Time counts
        // even while it moves, so that it cannot circle. It presses on longer from farther out, which centres a group on its goal.
        if joined || left < 3*radius && dot(Motion.Goal-Motion.At, ahead) > 0.7*left {
          pace := dt / (1 + 0.15*left/radius)
          Motion.Stalled += pace * 0.3
          if dot(Motion.Velocity, Motion.Preferred) < 0.3*full {
            Motion.Stalled += pace * 0.7
          }
        }
        if left < min(radius*0.5, top*0.03) || Motion.Stalled > 0.7 {
          Motion.Gait, Motion.Stalled = GaitStanding, 0
        }
      }
      Motion.Velocity = v
  # Move slides each agent along the walls, and lets those rest who have stood for a while.
  Move:
    phase: Navigation
    read: [Agent, Route, Grid, Cells]
    write: [core.Transform, Motion, Awake]
    kernel: |
      if Grid.Size.X == 0 || Route.Buried {
        Motion.At += Motion.Velocity * dt
      } else {
        // Each part of the step is shorter than a cell, so none can jump a wall.
        scale := 1 / Grid.CellSize
        parts := int32(min(length(Motion.Velocity)*(dt*scale*2), 63)) + 1
        longest := min(Usable(Agent.Speed)*dt/float32(parts), 0.75*Grid.CellSize)
        step := Limited(Motion.Velocity*(dt/float32(parts)), longest)
        // As for a search, a wide agent is in the cell at its low corner, which must have the clearance for it.
        radius, width := min(Usable(Agent.Radius)*scale, 4), Width(Grid, Agent.Radius)
        corner := vec2(0.5, 0.5) * float32(width-1)
        cell := ivec2(floor((Motion.At-Grid.Origin)/Grid.CellSize - corner))
        if width > 1 && int32(Cells[CellIndex(Grid, cell)].Clearance) < width { // until it fits, it passes for one cell wide
          width, corner, cell = 1, vec2{}, CellAt(Grid, Motion.At)
          if Route.Status == StatusMoving {
            radius = 0.5
          }
        }
        var moved vec2
        for range min(parts, 64) {
          // Back away from the nearest wall, twice for a corner. The nearest point of a straight wall is never on a seam.
          move := step
          for range 2 {
            p := (Motion.At - Grid.Origin + move) * scale
            low, high := ivec2(floor(p-vec2(radius, radius))), ivec2(floor(p+vec2(radius, radius)))
            box := high - low + ivec2(1, 1)
            if int32(Cells[CellIndex(Grid, low)].Clearance) >= max(box.X, box.Y) {
              break
            }
            c, away, least := low, vec2{}, radius*radius
            for range min(box.X*box.Y, 100) {
              gap := p - clamp(p, vec2(c), vec2(c)+vec2(1, 1))
              if dot(gap, gap) < least && Cells[CellIndex(Grid, c)].Clearance == 0 {
                away, least = gap, dot(gap, gap)
              }
              if c.X++; c.X > high.X {
                c = ivec2(low.X, c.Y+1)
              }
            }
            if least == 0 || away == (vec2{}) {
              break
            }
            move += away * ((radius/sqrt(least) - 1) * Grid.CellSize)
          }
          // Whatever that gave, it enters only cells that it fits in, one axis at a time. So no crowd pushes it through a gap.
          move = Limited(move, longest)
          next := ivec2(floor((Motion.At+move-Grid.Origin)/Grid.CellSize - corner))
          if next.X != cell.X && int32(Cells[CellIndex(Grid, ivec2(next.X, cell.Y))].Clearance) < width {
            move.X, next.X = 0, cell.X
          }
          if next.Y != cell.Y && int32(Cells[CellIndex(Grid, next)].Clearance) < width {
            move.Y, next.Y = 0, cell.Y
          }
          Motion.At, moved, cell = Motion.At+move, moved+move, next
        }
        Motion.Velocity = Limited(moved*(1/dt), length(Motion.Velocity)) // or it would bounce off a wall that it overlapped
      }
      Transform.Position = InSpace(Grid.Up, Motion.At, Transform.Position)

      Motion.Still += dt
      if Motion.Gait == GaitWalking || Route.Status == StatusMoving ||
        length(Motion.Velocity) > 0.02*min(Usable(Agent.Speed), 8*BodyRadius(Agent.Radius)) {
        Motion.Still = 0
      } else if Motion.Still > 0.3 {
        Motion.Gait, Motion.Velocity, Motion.Still, Motion.Jammed = GaitResting, vec2{}, 0, 0
        toggle(Awake, false)
      }
