templates:
  Soldier:
    from: Unit
    fragments: [Weapon, Target]
  Scout:
    from: Unit
    defaults:
      Health: {Current: 40}
      Sight: {Radius: 5}
      Motion: {Speed: 3.5}
  Tank:
    from: Unit
    fragments: [Mount]
    defaults:
      Health: {Current: 300}
      Mount: {Turret: Cannon}
  Cannon:
    from: Turret
    defaults:
      core.LocalTransform: {Position: [0, 0, 0.5]}
      Weapon: {Range: 4.5, Damage: 40}

assets:
  Roster: [Soldier, Scout, Tank]
