# Package core is generated from the built-in module core: where entities are, and what they are attached to.
package: core
constructor: github.com/ecsgen/ecsgen/runtime/hierarchy.NewSystems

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

archetypes:
  # Spatial is an entity with a place and nothing else.
  Spatial: {fragments: [Transform]}

systems:
  # PlaceChildren sets the Transform of each entity that has a Parent and a LocalTransform.
  PlaceChildren:
    phase: Last
    read: [Parent]
    lookup: {read: [Parent, LocalTransform], write: [Transform]}
