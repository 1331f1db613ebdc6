imports: [github.com/ecsgen/ecsgen/projectile/actor/bindingdata]
fragments:
  Payload: {fields: {Charge: float32}}
  Shield: {fields: {Held: uint8}}
input:
  fields: {Hold: bool}
templates:
  Missile:
    from: projectile.Ballistic
    defaults:
      projectile.Launch: {Lifespan: 60, Ballistic: {Speed: 20}, Interped: {Speed: 10}, Tracking: {Speed: 10}}
  Drum: {fragments: [core.Transform, projectile.Collider]}
  Trap: {from: Drum, fragments: [Shield], defaults: {projectile.Collider: {Layers: 0, Radius: 1000}}}
systems:
  # Spring has each trap hit everything once seat 1 has held its button for five ticks in a row.
  Spring:
    read: [input]
    write: [Shield, projectile.Collider]
replicate:
  position: core.Transform.Position
  fragments:
    core.Transform:
