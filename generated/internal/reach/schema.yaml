package: reach

flags:
  # Kernels has a flag for each system of that name.
  Kernels: [Act, Total, Find, Index, Flock, Sense, Watch, Draw]

structs:
  Cell: {fields: {Last: uint32, Sum: float32, Most: int8}}

fragments:
  # Dice decides what a row does. Each kernel rolls it, so a row that ran twice would show.
  Dice: {fields: {Key: uint32}}
  Body: {fields: {At: vec3, Range: float32, Other: entity}}
  Spot: {fields: {At: vec2}}
  Result: {fields: {Hash: uint32, Count: uint16, Pull: float64}}
  Luck: {fields: {First: float32, Second: float32}}
  Bag:
    layout: packed
    fields: {Open: bool, Weight: float64, At: vec3, Items: {type: uint16, max: 5}}
  Route: {fields: {Stops: {type: int16, count: 20}}}
  Link: {fields: {To: {type: entity, relation: despawn}}}
  Shield: {toggle: true, fields: {Power: int16}}
  Awake: {toggle: true}
  Mark: {}

singletons:
  Run: {unchecked: true, fields: {Kernels: Kernels}}
  Totals:
    fields: {Rows: int32, Wide: int64, Sum: float32, Pull: float64, Least: float32, Most: int16, Odd: uint8, Any: bool, Changed: uint32}
events:
  Hit: {fields: {Who: entity, Hard: bool, Key: uint32}}
buffers:
  Cells: {type: Cell, length: 300}
  Nothing: {type: uint8}
assets:
  Prices: {type: int64}

archetypes:
  Unit: {fragments: [Dice, Body, Spot, Result, Luck, Route, Awake]}
  Seed: {fragments: [Spot, Shield, Mark], defaults: {Shield: {Power: 7}}, off: [Shield]}
templates:
  Husk: {fragments: [Body, Bag], defaults: {Bag: {Items: [3, 4]}}}

queries:
  Actors: {with: [Dice, Awake]}

functions:
  Has: "func(all, one Kernels) bool { return all&one != 0 }"
  Roll: "func(key uint32) uint32 { return (key ^ key>>15)*1664525 + 1013904223 }"

systems:
  Total:
    when: Has(Run.Kernels, KernelsTotal)
    write: [Dice, Totals]
    with: [Awake]
    kernel: |
      Dice.Key = Roll(Dice.Key)
      if Dice.Key%5 == 0 {
        return
      }
      Totals.Rows++
      Totals.Wide -= int64(Dice.Key)
      Totals.Sum += float32(Dice.Key>>8) * 0.001
      Totals.Least = min(Totals.Least, float32(Dice.Key))
      Totals.Most = max(Totals.Most, -1 - int16(Dice.Key>>17))
      Totals.Odd ^= uint8(Dice.Key >> 9)
      Totals.Any = Totals.Any || Dice.Key%1000 == 1
  Draw:
    when: Has(Run.Kernels, KernelsDraw)
    write: [Luck]
    kernel: |
      Luck = Luck{First: random(), Second: random()}
  Find:
    when: Has(Run.Kernels, KernelsFind)
    read: [Body]
    write: [Result]
    lookup: [Body, Bag, Shield, Mark, Route]
    kernel: |
      Result = Result{}
      if body, ok := Body[Body.Other]; ok {
        Result.Count |= 1
        Result.Pull = float64(body.Range) + Bag[body.Other].Weight
      }
      if shield, ok := Shield[Body.Other]; ok {
        Result.Count |= 2
        Result.Hash += uint32(shield.Power)
      }
      if _, ok := Mark[Body.Other]; ok {
        Result.Count |= 4
      }
      if Bag[Body.Other].Open {
        Result.Count |= 8
        if _, ok := Mark[Body[Body.Other].Other]; ok {
          Result.Count |= 16
        }
      }
      i := int32(Body.At.X) - 8
      Result.Hash += uint32(Bag[Body.Other].Items[i]) + uint32(Route[Body.Other].Stops[i])<<16
  Index:
    when: Has(Run.Kernels, KernelsIndex)
    read: [Prices]
    write: [Dice, Result, Route, Cells, Nothing]
    with: [Awake]
    kernel: |
      Dice.Key = Roll(Dice.Key)
      i := int32(Dice.Key>>8)%400 - 50
      Result.Hash = Cells[i].Last + uint32(Prices[i%8]) + uint32(Route.Stops[i%32]) + uint32(Nothing[i]) + uint32(len(Prices))
      switch Dice.Key >> 28 {
      case 0:
        Cells[i].Last = Dice.Key
        Nothing[i]++
      case 1:
        Cells[i].Sum += float32(i) * 0.1
        Cells[int64(i)<<31].Most = max(Cells[int64(i)<<31].Most, int8(Dice.Key))
      case 2:
        Route.Stops[i%32] += int16(i)
      }
  Flock:
    when: Has(Run.Kernels, KernelsFlock)
    write: [Spot, Result, Totals]
    with: [Awake]
    emit: [Hit]
    near: &flat
      Mates: {at: Spot.At, within: 1.5, read: [Spot]}
      Guards: {at: Spot.At, within: 4, most: 3, read: [Shield]}
    kernel: |
      Result = Result{}
      for m := range Mates {
        Result.Count++
        Result.Pull += float64(m.Spot.At.X-Spot.At.X) * 0.1
      }
      for g := range Guards {
        Result.Hash = Roll(Result.Hash) + uint32(g.Shield.Power)
        if g.Shield.Power%16 == 0 {
          emit(Hit{Who: g.Entity, Key: Result.Hash})
        }
      }
      Spot.At.X += float32(Result.Pull)
      Totals.Pull += Result.Pull
  Sense:
    when: Has(Run.Kernels, KernelsSense)
    write: [Result]
    with: [Awake]
    near:
      Bags: {at: Body.At, to: Bag.At, within: Body.Range, read: [Bag], without: [Shield]}
    kernel: |
      Result = Result{}
      for b := range Bags {
        Result.Count++
        Result.Hash += uint32(b.Bag.Items[1]) + uint32(len(b.Bag.Items))
      }
  Watch:
    when: Has(Run.Kernels, KernelsWatch)
    write: [Result, Totals]
    with: [Awake]
    changed: [Dice]
    near:
      Mates: {at: Spot.At, within: 1.5}
    kernel: |
      Totals.Changed++
      Result.Count = 0
      for range Mates {
        Result.Count++
      }
  Act:
    when: Has(Run.Kernels, KernelsAct)
    read: [Body]
    write: [Dice, Awake]
    lookup: {write: [Shield, Awake]}
    emit: [Hit]
    spawn: [Seed, Unit, template]
    despawn: true
    add: [Mark, Shield, Link]
    remove: [Mark, Bag]
    parallel: true
    kernel: |
      Dice.Key = Roll(Dice.Key)
      switch Dice.Key >> 25 {
      case 0:
        emit(Hit{Who: self, Key: Dice.Key})
        despawn()
        emit(Hit{Who: Body.Other, Hard: true})
      case 1:
        despawn(Body.Other)
        add(Body.Other, Mark{})
      case 2:
        spawn(Seed{Spot: Spot{At: Body.At.ZY}})
        spawn(Husk)
      case 3, 4:
        spawn(Unit{Dice: Dice{Key: ^Dice.Key}, Body: Body{At: Body.At, Range: 1, Other: self}, Spot: Spot{At: Body.At.YZ}})
      case 5:
        add(Mark{})
        remove(Body.Other, Mark)
      case 6:
        add(Body.Other, Shield{Power: int16(Dice.Key)})
        remove(Bag)
      case 7:
        add(Link{To: Body.Other})
      case 8:
        toggle(Awake, false)
      case 9, 10:
        toggle(Body.Other, Awake, true)
        toggle(Body.Other, Shield, Dice.Key&1 == 0)
      }
  # Model has the neighbours of Flock, in the order that a Go system gets them.
  Model:
    read: [Spot]
    with: [Dice, Awake]
    near: *flat
