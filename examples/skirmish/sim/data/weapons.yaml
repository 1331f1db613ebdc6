# A weapon for each of the four projectile modes, and two more.
projectiles:
  # A drone's bolt curls towards where its foe was.
  Bolt:
    mode: Interped
    radius: 0.2
    interped: {Speed: 30, Spread: [0, 2, 0]}
  # A heavy drone's shell arcs over the front line.
  Shell:
    mode: Ballistic
    gravity: 2
    ballistic: {Solver: Pitch, Pitch: 50}
    blast: {Radius: 2.5, Damage: 3}
  # A ship's tracer flies straight, and passes through two drones.
  Tracer:
    mode: Ballistic
    damage: 4
    radius: 0.4
    gravity: 0
    lifespan: 0.5
    ballistic: {Solver: Direct, Speed: 90}
    pierce: {Budget: 2}
  # A mine waits for a foe to come near.
  Mine:
    mode: Static
    radius: 2
    lifespan: 10
    blast: {Radius: 7, Damage: 25}
  # A player's missile is bound to an actor.
  Missile:
    mode: Tracking
    damage: 10
    radius: 0.6
    lifespan: 4
    ends: [Arrival, Lifespan]
    tracking: {Speed: 18, Acceleration: 50, TopSpeed: 60, Lateral: 110}
    blast: {Radius: 10, Damage: 50}
    children: [{Template: Shard, Count: 16, Spread: [8, 8, 0], Range: 18}]
  Shard:
    mode: Interped
    damage: 4
    radius: 0.4
    interped: {Speed: 35, Side: [1, 2, 1]}
