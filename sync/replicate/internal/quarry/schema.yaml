imports: [core, sync, projectile]
structs:
  Sign: {fields: {Text: {type: string, max: 40}, Lit: bool}}
fragments:
  Load: {fields: {Mass: uint64}}
buffers:
  Tiles: {type: uint16}
  Signs: {type: Sign, length: 50}
  Secrets: {type: uint8, length: 1}
archetypes:
  Cart: {fragments: [Load]}
replicate:
  fragments:
    Load:
    core.Transform: {fields: {Position.X: , Position.Z: }}
    projectile.Flight: {fields: {Velocity.Z: {range: [-64, 64], precision: 1/4}}}
  buffers: {Tiles: , Signs: }
