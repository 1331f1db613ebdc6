templates:
  Tank:
    from: Unit
    defaults:
      core.Transform: {Position: [10, 20, 0]}
      Health: {Current: 7, Side: Blue}
      collision.Collider: {Team: 1}
assets:
  Costs: [3, 5, 7, 9]
