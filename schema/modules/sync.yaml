# Package syncdata is generated from the built-in module sync: the tick, and who is playing.
package: syncdata
module: sync
constructor: github.com/ecsgen/ecsgen/sync/seats.NewSystems
views: github.com/ecsgen/ecsgen/sync/seats/internal/views

enums:
  # Change is what happened to a seat. A player who timed out keeps the seat, and has no input until it returns.
  # A seat that is reassigned has a new player, who takes over what the last one had.
  Change: [Joined, Left, TimedOut, Returned, Reassigned]

structs:
  # Key is the hash of a player's token. It recognizes the token, and does not reveal it.
  Key:
    fields: {Low: uint64, High: uint64}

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
  # Claims lets a saved match give each player its seat back. Tokens are random, so checksums leave it out.
  Claims:
    unchecked: true
    fields:
      # Keys is by seat, and zero for a seat that no token reclaims.
      Keys: {type: Key, max: 64}

commands:
  # ChangeSeat counts only if the host sends it. A session sends it by itself; offline, put it in a frame.
  ChangeSeat:
    fields: {Seat: uint8, Change: Change}
  # ClaimSeat gives a taken seat the key of its new player. It too counts only if the host sends it.
  ClaimSeat:
    fields: {Seat: uint8, Key: Key}

events:
  # SeatChanged is emitted for each change of a seat, at the start of the tick.
  SeatChanged:
    identity: [Seat, Change]
    fields: {Seat: uint8, Change: Change}

systems:
  # BeginTick sets Clock, and applies the host's commands to Seats and Claims.
  BeginTick:
    phase: First
    read: [ChangeSeat, ClaimSeat]
    write: [Clock, Seats, Claims]
    emit: [SeatChanged]
