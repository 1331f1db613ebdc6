# Package characterdata is generated from the built-in module character: upright capsules that walk, jump and ride platforms.
# Its units are metres, seconds and degrees.
package: characterdata
module: character
imports: [core, collision]
constructor: github.com/ecsgen/ecsgen/runtime/character.NewSystems
views: github.com/ecsgen/ecsgen/runtime/character/internal/views

fragments:
  # Character holds the settings, which may change at any time. While it is switched off, the entity is a plain collider.
  Character:
    toggle: true
    layout: packed
    fields:
      # Radius and Height are those of the capsule, whose middle is the entity's position. It is at least a sphere.
      Radius: {type: float32, default: 0.4, range: [0, 1000]}
      Height: {type: float32, default: 1.8, range: [0, 1000]}
      # Speed is how fast it walks, measured level.
      Speed: {type: float32, default: 5, range: [0, 10000]}
      # Acceleration changes its velocity on the ground, and also stops it.
      Acceleration: {type: float32, default: 60, range: [0, 1e9]}
      # AirAcceleration does so in the air. With 0 it keeps its course.
      AirAcceleration: {type: float32, default: 20, range: [0, 1e9]}
      # StepHeight is the most that it steps up or down.
      StepHeight: {type: float32, default: 0.35, range: [0, 1000]}
      # MaxSlope is the steepest that it stands on.
      MaxSlope: {type: float32, default: 50, range: [0, 85]}
      # JumpHeight is how far a jump lifts it. With 0 it cannot jump.
      JumpHeight: {type: float32, default: 1.2, range: [0, 10000]}
      # JumpGrace is how long before landing, or after walking off an edge, a press still gives a jump.
      JumpGrace: {type: float32, default: 0.1, range: [0, 10]}
      # GravityScale multiplies the singleton Gravity. With 0 it flies.
      GravityScale: {type: float32, default: 1, range: [0, 10000]}
      # FallSpeed is the most that gravity gives it.
      FallSpeed: {type: float32, default: 55, range: [0, 10000]}
      # Mask has a bit for each layer of colliders that blocks it.
      Mask: {type: uint32, default: 0xffffffff}
      # Flat keeps the Z of its position as it is, for a 2D game.
      Flat: bool
  # Intent is what a player or an AI wants.
  Intent:
    fields:
      # Move is the direction in the world to walk in, until it is changed. A length under 1 walks slower.
      Move: vec3
      # Jump asks for one jump, and the module clears it. Setting it on tick after tick counts as one press.
      Jump: bool
  # Motion is how it moves.
  Motion:
    fields:
      # Velocity leaves out a platform's, and is level on the ground. Add to it for a knockback.
      Velocity: vec3
      Grounded: bool
      # Stuck says that it is inside something and has no way out, as when it is crushed.
      Stuck: bool
  # Footing is set by the module, and is what it remembers from one tick to the next.
  Footing:
    layout: packed
    fields:
      # Floor is what it stands on. It is none in the air, and on the singleton Ground.
      Floor: entity
      # Normal leads out of what it stands on or slides down, and is otherwise zero.
      Normal: vec3
      # Position is where it ended the tick. Far from there, it has been teleported off its floor.
      Position: vec3
      # FloorPosition and FloorRotation are where Floor was.
      FloorPosition: vec3
      FloorRotation: quat
      # Drift is the velocity that Floor gives it, and that it keeps in the air.
      Drift: vec3
      # HalfHeight is how far its feet were below its position.
      HalfHeight: float32
      # MayJump and WantsJump count down the ticks of JumpGrace.
      MayJump: uint16
      WantsJump: uint16
      # JumpHeld says that the last tick had Jump set.
      JumpHeld: bool

events:
  # Jumped reports that a character has jumped.
  Jumped:
    identity: [Character]
    fields: {Character: entity}
  # Landed reports that a character has come from the air to stand.
  Landed:
    identity: [Character]
    fields:
      Character: entity
      Floor: entity
      # Speed is how fast it was falling.
      Speed: float32

resources:
  # Mover is the memory that one character at a time is moved in.
  Mover: {type: github.com/ecsgen/ecsgen/runtime/character/internal/mover.Mover, private: true}

archetypes:
  # Walker is a character and nothing else.
  Walker:
    fragments: [core.Transform, collision.Collider, collision.Capsule, Character, Intent, Motion, Footing]
    defaults: {collision.Collider: {Radius: 0.4}}

# A client gets all that its own characters can run into. Those of others lack Intent and Footing, so it does not move them.
marks:
  fragments:
    core.Transform:
      fields:
        Position: {interpolate: linear, teleport: 8}
        Rotation: {interpolate: quaternion, precision: 1/65536}
        Scale:
    collision.Collider: {fields: {Radius: , Layers: , Team: , Obstacle: }}
    collision.Capsule:
    collision.Box:
    Character:
    Motion:
    Intent: {to: owner}
    Footing: {to: owner}
  singletons: {collision.Gravity: , collision.Ground: }

systems:
  # Release stops a pawn that its player has let go of, and has a character that is switched off forget how it moved.
  Release:
    phase: First
    write: [Motion, Footing]
    without: [Character]
    removed: [core.Possession]
    lookup: {read: [core.Possession], write: [Intent]}
  # Fit gives each character's collider its size, and keeps that upright however the entity is turned.
  Fit:
    phase: Physics
    before: [collision.IndexUpdated]
    read: [core.Transform, Character, collision.Gravity]
    write: [collision.Collider, collision.Capsule]
  # PlacePlatforms does what core's PlaceChildren does, if a collider that can block a character is a child.
  PlacePlatforms:
    phase: Physics
    before: [collision.IndexUpdated]
    with: [core.Parent]
    queries:
      Parts: {with: [collision.Collider, core.LocalTransform, core.Parent]}
    lookup: {read: [core.Parent, core.LocalTransform, Character], write: [core.Transform]}
  # Move has the platforms carry their characters, and then moves each in turn.
  Move:
    phase: Physics
    before: [collision.PlaceColliders]
    read: [Character, collision.Gravity, collision.Colliders]
    write: [core.Transform, Intent, Motion, Footing, Mover]
    without: [core.LocalTransform]
    lookup: [core.Transform, core.Parent, Character]
    emit: [Jumped, Landed]
