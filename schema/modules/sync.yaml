# Package syncdata is generated from the built-in module sync: who is playing, and what peers say to each other.
package: syncdata
module: sync
constructor: github.com/ecsgen/ecsgen/sync/seats.NewSystems

enums:
  # Change is what happened to a seat. A player who timed out keeps the seat, and has no input until it returns.
  Change: [Joined, Left, TimedOut, Returned]

singletons:
  # Clock gives the tick to kernels and conditions.
  Clock:
    fields:
      # Tick is the number of the step in progress, or between steps of the last one.
      Tick: uint64
  # Seats records who is playing. Seat n is bit n.
  Seats:
    fields:
      # Taken has the seats whose players have joined and not left.
      Taken: uint64
      # Absent has the taken seats whose players have timed out and not returned.
      Absent: uint64

commands:
  # ChangeSeat counts only if the host sends it. A session sends it by itself; offline, put it in a frame.
  ChangeSeat:
    fields: {Seat: uint8, Change: Change}

events:
  # SeatChanged is emitted for each change to Seats, at the start of the tick.
  SeatChanged:
    identity: [Seat, Change]
    fields: {Seat: uint8, Change: Change}

systems:
  # BeginTick sets Clock, and applies the host's ChangeSeat commands to Seats.
  BeginTick:
    phase: First
    read: [ChangeSeat]
    write: [Clock, Seats]
    emit: [SeatChanged]

# Messages are structs that no state uses, so they stay out of a schema's fingerprint.
# An enum or a constant would not.
structs:
  # HelloMessage asks a host for a seat.
  HelloMessage:
    fields:
      # Protocol comes first in every version, so that any host can refuse it by name.
      Protocol: {type: string, max: 32}
      Schema: uint64
      Assets: uint64
      GameVersion: {type: string, max: 64}
      TickRate: uint32
      Spectate: bool
      # Token is zero, or reclaims a seat.
      Token: {type: uint8, count: 16}
      Credentials: {type: string, max: 2048}
  # WelcomeMessage gives a client its seat and the token that reclaims it. A spectator's seat is 255.
  WelcomeMessage:
    fields:
      Seat: uint8
      Token: {type: uint8, count: 16}
      Reclaimed: bool
  # PingMessage measures a connection, and keeps it alive.
  PingMessage:
    fields:
      Number: uint32
      # Time is the sender's, in microseconds from 1.
      Time: uint64
      # Echo is the Time of the last ping received plus how long ago that was, or 0.
      Echo: uint64
  # ReadyMessage says whether a player wants the match to start.
  ReadyMessage:
    fields: {Ready: bool}
  # StartMessage brings a client into a lockstep match at Tick. It precedes the frame of the tick before.
  StartMessage:
    fields:
      Tick: uint64
      EndTick: uint64
      MaxInputDelay: uint8
      Rollback: uint8
      # ChecksumInterval is 0 if no checksums follow.
      ChecksumInterval: uint32
  # SnapshotMessage precedes the piece at Offset of a compressed snapshot of Size bytes.
  SnapshotMessage:
    fields: {Size: uint32, Offset: uint32}
  # PaceMessage has the rules that may change during a match.
  PaceMessage:
    fields:
      InputDelay: uint8
      # Speed is in thousandths of the tick rate.
      Speed: uint16
      Paused: bool
      # PauseTick is the first tick that a pause holds back.
      PauseTick: uint64
  # CommandMessage precedes a player's command, which is to run no earlier than Tick.
  CommandMessage:
    fields: {Tick: uint64, Command: uint32}
  # RejectionMessage tells a player that the host did not approve a command.
  RejectionMessage:
    fields:
      Command: uint32
      Reason: {type: string, max: 256}
  # DesyncMessage tells the host that a client's world differed from its own after a tick, and asks for that state.
  DesyncMessage:
    fields: {Tick: uint64}
