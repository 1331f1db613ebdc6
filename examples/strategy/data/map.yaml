# A river runs down the middle, with a ford near each end.
assets:
  Homes: [{X: 1, Y: 5}, {X: 10, Y: 5}]
  Terrain: [
    Land, Land, Land, Land, Land, Water, Water, Land, Land, Land, Land, Land,
    Land, Land, Land, Land, Land, Water, Water, Land, Land, Land, Land, Land,
    Land, Land, Land, Land, Land, Land,  Land,  Land, Land, Land, Land, Land,
    Land, Land, Land, Land, Land, Water, Water, Land, Land, Land, Land, Land,
    Land, Land, Land, Land, Land, Water, Water, Land, Land, Land, Land, Land,
    Land, Land, Land, Land, Land, Water, Water, Land, Land, Land, Land, Land,
    Land, Land, Land, Land, Land, Water, Water, Land, Land, Land, Land, Land,
    Land, Land, Land, Land, Land, Water, Water, Land, Land, Land, Land, Land,
    Land, Land, Land, Land, Land, Water, Water, Land, Land, Land, Land, Land,
    Land, Land, Land, Land, Land, Water, Water, Land, Land, Land, Land, Land,
    Land, Land, Land, Land, Land, Land,  Land,  Land, Land, Land, Land, Land,
    Land, Land, Land, Land, Land, Water, Water, Land, Land, Land, Land, Land,
  ]
