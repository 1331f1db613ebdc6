# Package syncdata is generated from the built-in module sync: the tick, and who is playing.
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
