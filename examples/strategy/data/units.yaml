templates:
  Soldier:
    from: Unit
    fragments: [Weapon, Target]
    defaults:
      Weapon: {Projectile: Arrow}
  Scout:
    from: Unit
    defaults:
      Health: {Current: 40}
      Sight: {Radius: 20}
      navigation.Agent: {Speed: 5}
  Tank:
    from: Unit
    fragments: [Mount]
    defaults:
      Health: {Current: 300}
      Mount: {Turret: Cannon}
      navigation.Agent: {Radius: 0.9, Speed: 2.5}
      collision.Collider: {Radius: 0.9}
  Cannon:
    from: Turret
    defaults:
      core.LocalTransform: {Position: [0, 0, 1]}
      Weapon: {Range: 18, Reload: 3, Projectile: Shell}
  Tower:
    from: Building
    fragments: [Weapon, Target]
    defaults:
      Weapon: {Range: 12, Reload: 0.5, Projectile: Arrow}
  Palisade:
    from: Building
    defaults:
      collision.Collider: {Obstacle: true}
  Arrow:
    from: projectile.Ballistic
    defaults:
      projectile.Shot: {Damage: 10}
      projectile.Launch: {Lifespan: 2, Ballistic: {Speed: 25}}
  Shell:
    from: projectile.Ballistic
    fragments: [projectile.Blast]
    defaults:
      projectile.Shot: {Damage: 20}
      projectile.Launch: {Lifespan: 4, Ballistic: {Solver: Pitch}}
      projectile.Blast: {Radius: 2, Damage: 30}

assets:
  Roster: [Soldier, Scout, Tank]
  Plans: [Barracks, Tower, Palisade]
  Homes: [[10, 10, 0], [54, 10, 0], [10, 54, 0], [54, 54, 0]]
