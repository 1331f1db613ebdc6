templates:
  Tank:
    from: Unit
    defaults:
      core.Transform: {Position: [10, 20, 0]}
      Health: {Current: 7, Side: Blue}
      collision.Collider: {Team: 1}
  Oven:
    from: Mover
    was: Cooker
    without: [Position, Velocity]
    fragments: [Stove]
terrain:
  Yard:
    heights: [[0, 0], [0, 0]]
    cell: 16
    defaults: {core.Transform: {Position: [30, -50, 0]}}
assets:
  Fuels: {Wood: {Heat: 1}, Coal: {Heat: 4}}
  Costs: [3, 5, 7, 9]
