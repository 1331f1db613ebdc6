package: core

fragments:
  # Transform places an entity in the world.
  Transform:
    fields:
      Position: vec3
      Rotation: quat
      Scale: {type: vec3, default: [1, 1, 1]}
