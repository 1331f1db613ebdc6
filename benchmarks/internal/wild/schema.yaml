package: wild

fragments:
  Flyer: {fields: {At: vec2, Motion: vec2}}
  Urge: {fields: {Push: vec2, Mates: int32}}
  Geese: {}
  Lair: {fields: {At: vec2}}
  Wolf: {fields: {At: vec2, Heading: float32, Home: entity}}
  Ember: {fields: {Heat: float32, Loss: float32}}
singletons:
  Fire: {fields: {Glowing: int32}}
events:
  Quenched: {fields: {Who: entity}}
buffers:
  Ground: {type: float32, length: 262144}

archetypes:
  Flocker: {fragments: [Flyer, Urge]}
  Den: {fragments: [Lair]}
  Roamer: {fragments: [Wolf]}
  Coal: {fragments: [Ember]}

functions:
  # Shortest brings a turn within half a circle.
  Shortest: "func(turn float32) float32 { return turn - 6.2831855*floor(turn*0.15915494+0.5) }"

systems:
  Flock:
    read: [Flyer]
    write: [Urge]
    without: [Geese]
    near: {Others: {at: Flyer.At, within: 2, read: [Flyer]}}
    kernel: |
      Urge = Urge{}
      for o := range Others {
        gap := Flyer.At - o.Flyer.At
        Urge.Push += gap*(1/(dot(gap, gap)+0.01)) + (o.Flyer.Motion-Flyer.Motion)*0.1
        Urge.Mates++
      }
  # Gaggle is Flock in Go.
  Gaggle:
    read: [Flyer]
    write: [Urge]
    with: [Geese]
    near: {Others: {at: Flyer.At, within: 2, read: [Flyer]}}
  Chase:
    read: [Ground]
    write: [Wolf]
    lookup: [Lair]
    kernel: |
      if lair, ok := Lair[Wolf.Home]; ok {
        way := lair.At - Wolf.At
        Wolf.Heading += clamp(Shortest(atan2(way.Y, way.X)-Wolf.Heading), -0.1, 0.1)
      }
      stride := Ground[int32(Wolf.At.Y)&511<<9+int32(Wolf.At.X)&511] * dt
      Wolf.At += vec2(cos(Wolf.Heading), sin(Wolf.Heading)) * stride
  Burn:
    write: [Ember, Fire]
    emit: [Quenched]
    despawn: true
    kernel: |
      Ember.Heat -= Ember.Loss * random()
      if Ember.Heat > 0 {
        Fire.Glowing++
      } else {
        emit(Quenched{Who: self})
        despawn()
      }
