levels:
  Arena:
    Gate: {class: Door, at: [1, 2, 3]}
    Guard:
      class: Knight               # starts from its class's template
      defaults: {Health: {Points: 250}}
    Rock: {from: core.Spatial, at: [9, 0, 0]}   # an entity without an actor
  Cellar:
    Hatch: {class: Door}
    Barrel: {from: Card}
  Field:
    Fence: {class: Door}
