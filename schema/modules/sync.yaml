package: syncdata
module: sync

singletons:
  # Seats records who is playing.
  Seats:
    fields:
      Taken: uint64
