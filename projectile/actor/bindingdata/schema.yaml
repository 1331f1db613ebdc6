# Package bindingdata is generated from the module binding, which ties projectiles to actors.
# A game's schema imports it by this package's path, and its code uses package projectile/actor.
package: bindingdata
module: binding
imports: [gameplay, projectile]
constructor: github.com/ecsgen/ecsgen/projectile/actor.NewSystems
views: github.com/ecsgen/ecsgen/projectile/actor/internal/views

enums:
  # Verb is what an Order does.
  Verb: [Spawn, Bind, Unbind, Despawn]

structs:
  # Impact has the fields of a projectile's event.
  Impact:
    fields:
      Projectile: entity
      Instigator: entity
      Victim: entity
      Template: template
      Damage: float32
      Point: vec3
      Normal: vec3
      Reason: projectile.Reason
  # Key says whose a projectile is.
  Key:
    fields:
      # ID is the same on every peer, and never used again.
      ID: uint64
      # Actor is the owner's ID, or 0 for a local one, and Slot the component's place among the owner's.
      Actor: uint64
      Slot: uint32

fragments:
  # Binding is on a projectile that a component is bound to.
  Binding:
    layout: packed
    fields:
      Key: Key
      # Own is set if the component spawned the projectile, and so hears of its launch.
      Own: bool
  # Report keeps a bound projectile's launch, hit or death for some seconds, so that each peer tells it once when it is certain.
  Report:
    layout: packed
    fields:
      Key: Key
      Serial: uint64
      Tick: uint64
      # A report with neither of these two is of a hit.
      Spawned: bool
      Died: bool
      Impact: Impact

singletons:
  # Counters has the Number of the last order, and the Serials of the last report made and the last removed.
  Counters:
    fields: {Ordered: uint64, Reported: uint64, Forgotten: uint64}

commands:
  # Order counts only if the host sends it.
  Order:
    fields:
      # Number rises with each order, and one that repeats is ignored.
      Number: uint64
      Verb: Verb
      Key: Key
      # Projectile is what to bind.
      Projectile: entity
      # Template and Overrides are what to spawn, with its place and parameters.
      Template: template
      Overrides: {type: uint8, max: 4096}

archetypes:
  # Note holds a Report.
  Note: {fragments: [Report]}

queries:
  Bindings: {read: [Binding]}
  Reports: {read: [Report]}

systems:
  # Obey carries out the host's orders.
  Obey:
    phase: First
    read: [Binding, Order]
    write: [Counters]
    lookup: [projectile.Shot]
    spawn: [template]
    despawn: true
    add: [Binding]
    remove: [Binding]
  # Witness reports the events of bound projectiles, and forgets old reports.
  Witness:
    phase: Last
    before: [projectile.Reap]
    read: [Report, projectile.Spawned, projectile.Hit, projectile.Died, gameplay.Ledger]
    write: [Counters]
    removed: [Binding]
    queries:
      Bindings: {with: [Binding]}
    lookup: [Binding]
    spawn: [Note]
    despawn: true

# Reports need no mark: state sync sends them with the actors' lives.
marks:
  fragments:
    Binding: {fields: {Key: }}
