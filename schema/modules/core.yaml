# Package core is generated from the built-in module core: where entities are, what they are attached to, and who plays them.
package: core
constructor: github.com/ecsgen/ecsgen/runtime/hierarchy.NewSystems
views: github.com/ecsgen/ecsgen/runtime/hierarchy/internal/views

enums:
  # Phase is how far a match has come. A game uses those that it needs, in any order.
  Phase: [Waiting, Countdown, Playing, Overtime, Finished]

fragments:
  # Transform places an entity in the world.
  Transform:
    fields: &transform
      Position: vec3
      Rotation: quat
      Scale: {type: vec3, default: [1, 1, 1]}
  # LocalTransform places an entity relative to its Parent. Its Transform is then derived every tick.
  LocalTransform:
    fields: *transform
  # Parent attaches an entity to another, with which it is despawned.
  Parent:
    fields:
      Entity: {type: entity, relation: despawn, inverse: Children}
  # Actor gives an entity an actor on every peer. It takes effect in a schema that imports gameplay.
  Actor:
    layout: packed
    fields:
      # ID is the same on every peer, and never used again. Leave it 0 in a template.
      ID: uint64
      Class: {type: string, max: 32}
  # Player marks the state of a human or a bot.
  Player:
    fields:
      # Seat is 255 for a bot.
      Seat: uint8
      # Pawn is the entity that it last possessed, which may be dead, or none.
      Pawn: entity
  # Possession is on a pawn while a player controls it.
  Possession:
    fields:
      Player: entity
      # Seat is the player's, to look its input up by.
      Seat: uint8

singletons:
  # Match is set by the decisions of the game mode. A game's systems only read it.
  Match:
    fields:
      Level: template
      # Visit counts the level changes, the first level too.
      Visit: uint32
      Phase: Phase
      # Since is the tick on which the phase began.
      Since: uint64

archetypes:
  # Spatial is an entity with a place and nothing else.
  Spatial: {fragments: [Transform]}

systems:
  # PlaceChildren sets the Transform of each entity that has a Parent and a LocalTransform, from its ancestors' matrices.
  PlaceChildren:
    phase: Last
    with: [Parent]
    lookup: {read: [Parent, LocalTransform], write: [Transform]}
