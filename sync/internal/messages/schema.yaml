package: messages

structs:
  # Hello asks a host for a seat.
  Hello:
    fields:
      # Protocol comes first in every version, so that any host can refuse it by name.
      Protocol: {type: string, max: 32}
      Schema: uint64
      Assets: uint64
      GameVersion: {type: string, max: 64}
      TickRate: uint32
      Spectate: bool
      # Ready is as in that message.
      Ready: bool
      # Token is zero, or reclaims a seat.
      Token: {type: uint8, count: 16}
      Credentials: {type: string, max: 2048}
  # Welcome gives a client its seat and the token that reclaims it. A spectator's seat is 255.
  Welcome:
    fields:
      Seat: uint8
      Token: {type: uint8, count: 16}
      Reclaimed: bool
      # BytesPerSecond is the most that the host lets a client send.
      BytesPerSecond: uint32
  # Ping measures a connection, and keeps it alive.
  Ping:
    fields:
      Number: uint32
      # Time is the sender's, in microseconds from 1.
      Time: uint64
      # Echo is the Time of the last ping received plus how long ago that was, or 0.
      Echo: uint64
  # Ready says whether a player wants the match to start.
  Ready:
    fields: {Ready: bool}
  # Start brings a client into a lockstep match at Tick. It precedes the frame of the tick before.
  Start:
    fields:
      Tick: uint64
      # Sealed is where the host's log ended when the client came. The snapshot may be older.
      Sealed: uint64
      EndTick: uint64
      MaxInputDelay: uint8
      Rollback: uint8
      # ChecksumInterval is 0 if no checksums follow.
      ChecksumInterval: uint32
  # Snapshot precedes the next piece of a snapshot of Size bytes. The piece is part of a block, which takes Block bytes compressed.
  Snapshot:
    fields: {Size: uint64, Block: uint32}
  # Final has the checksum of the state that the host's match ended in.
  Final:
    fields: {Checksum: uint64}
  # Pace has the rules that may change during a match.
  Pace:
    fields:
      # InputDelay is 0 under state sync.
      InputDelay: uint8
      # Speed is in thousandths of the tick rate.
      Speed: uint16
      # Slowdown is the thousandths of that speed which a lockstep match gives up to a slow connection.
      Slowdown: uint16
      Paused: bool
      # PauseTick is the first tick that a pause holds back.
      PauseTick: uint64
  # Command precedes a player's command, which is to run no earlier than Tick.
  Command:
    fields: {Tick: uint64, Command: uint32}
  # Settled has the cost of all of a player's commands that are in a frame, or were rejected.
  Settled:
    fields: {Cost: uint64}
  # Rejection tells a player that the host did not approve a command.
  Rejection:
    fields:
      Command: uint32
      Reason: {type: string, max: 256}
  # Desync tells the host that a client's world differed from its own after a tick, and asks for that state.
  Desync:
    fields: {Tick: uint64}
