# Package gameplaydata is generated from the built-in module gameplay: how the authority's decisions reach the simulation.
# Games use it through package runtime/gameplay, and read the results in module core.
package: gameplaydata
module: gameplay
imports: [core]
constructor: github.com/ecsgen/ecsgen/runtime/gameplay.NewSystems
views: github.com/ecsgen/ecsgen/runtime/gameplay/internal/views

enums:
  # Verb is what a Decision does. Confirm does nothing but show that its tick is sealed.
  Verb: [Confirm, Spawn, End, Possess, SetPhase, ChangeLevel, StreamIn, StreamOut]
  # Reason is why an actor's play ended.
  Reason: [Destroyed, LevelChanged, StreamedOut, Expired, PreviewEnded, Quit]

fragments:
  # Life is the record of one actor. It has an entity of its own, which outlasts the actor's by some seconds, so that
  # a peer learns of an actor that came and went between two of its frames.
  Life:
    layout: packed
    fields:
      ID: uint64
      Class: {type: string, max: 32}
      Body: entity
      # Level is the one that it was loaded with, or none.
      Level: template
      # Serial orders actors by birth.
      Serial: uint64
      # Born and Died are the world's Tick after the step in which that happened. Died is 0 until then.
      Born: uint64
      Died: uint64
      Reason: Reason
      # Plays is set for a player's state, which has a Seat.
      Plays: bool
      Seat: uint8
  # Placed marks what was loaded with a level, and goes with it.
  Placed:
    fields: {Level: template}
  # Listing chains the templates of a level. In a world, an entity that has it stands for a loaded level.
  Listing:
    fields:
      Next: template
      # Count is how many templates follow.
      Count: uint32
      # Level is set in the first, which is the level itself.
      Level: bool

singletons:
  # Ledger is the module's bookkeeping.
  Ledger:
    fields:
      # Decided is the Number of the last decision.
      Decided: uint64
      # Sealed is the world's Tick after the last step that held a decision. No peer predicts one, so no rollback goes further back.
      Sealed: uint64
      Births: uint64
      # Phases counts the changes of phase. Change n is in Recent, at n modulo its length.
      Phases: uint64
      Recent: {type: core.Phase, count: 16}

commands:
  # Decision counts only if the host sends it. It is one command for all verbs, so that they run in the order of sending.
  Decision:
    fields:
      # Number rises with each decision, and one that repeats is ignored. It becomes the ID of an actor that is spawned.
      Number: uint64
      Verb: Verb
      Actor: uint64
      Pawn: uint64
      Reason: Reason
      Phase: core.Phase
      # Template is what to spawn, or the level.
      Template: template
      Overrides: {type: uint8, max: 4096}

events:
  # LevelChanged is emitted at the start of a level's first tick, for systems to reset their own state.
  LevelChanged:
    identity: [Level]
    fields: {Level: template}

archetypes:
  # Record holds a Life.
  Record: {fragments: [Life]}

templates:
  # Bare is where an actor starts whose class names no template.
  Bare: {fragments: [core.Actor]}

queries:
  Lives: {read: [Life]}
  Levels: {read: [Placed], with: [Listing]}

systems:
  # Decide carries out the host's decisions, and ends the state of each player who left.
  Decide:
    phase: First
    read: [Decision, sync.SeatChanged, sync.Seats]
    write: [Ledger, core.Match]
    queries:
      Lives: {with: [Life]}
      Placements: {with: [Placed]}
      Spatials: {with: [core.Transform]}
    lookup: {read: [Placed], write: [Life, core.Player]}
    emit: [LevelChanged]
    spawn: [Record, template]
    despawn: true
    add: [core.Possession]
    remove: [core.Possession]
  # Census records the actors that other systems spawned or despawned.
  Census:
    phase: Last
    write: [Life, Ledger]
    queries:
      Actors: {write: [core.Actor]}
      Pawns: {read: [core.Possession]}
    lookup: [core.Actor, core.Player]
    spawn: [Record]
    despawn: true
    remove: [core.Possession]

# Life, Ledger and core.Match need no mark: state sync sends them reliably, and each life to those who see its actor.
marks:
  fragments: {core.Actor: , core.Player: , core.Possession: , Placed: }
