fragments:
  Heat: {fields: {Value: uint32}}
  Seen: {fields: {Sum: uint32}}
  Glow: {fields: {Value: uint32}}
  Cold: {}
  Mark: {}

singletons:
  Stove: {fields: {Power: {type: uint32, default: 1}, Last: entity}}
  Log: {fields: {Sum: uint32}}

archetypes:
  Pot: {fragments: [Heat, Seen, Glow]}
  Stone: {fragments: [Heat, Cold]}

# Each group is a kernel, perhaps a system in between, and a parallel system. Only the first kernel may wait.
systems:
  Warm1: &warm
    read: [Stove]
    write: [Heat]
    kernel: Heat.Value = Heat.Value*3 + Stove.Power
  Idle: {strict: true, write: [Log]}
  Read1: &read {strict: true, parallel: true, read: [Heat], write: [Seen]}

  Warm2: *warm
  Query: {strict: true, read: [Heat], write: [Log]}
  Read2: *read

  Warm3: *warm
  LookUp: {strict: true, read: [Stove], write: [Log], lookup: [Heat]}
  Read3: *read

  Warm4: *warm
  TurnUp: {strict: true, write: [Stove]}
  Read4: *read

  Warm5: *warm
  Spawn: {strict: true, spawn: [Pot]}
  Read5: *read

  Warm6: *warm
  Tag: {strict: true, read: [Stove], add: [Mark], remove: [Mark]}
  Read6: *read

  Warm7: {write: [Heat], kernel: Heat.Value = Heat.Value*7 + 1}
  ReadSometimes: {strict: true, parallel: true, read: [Heat], write: [Seen], every: 2}

  Warm8: {write: [Heat], kernel: Heat.Value = Heat.Value*9 + 2}
  ReadIf: {strict: true, parallel: true, read: [Heat], write: [Seen], when: Stove.Power > 4}

  Warm9: {read: [Heat], write: [Glow], kernel: Glow.Value += Heat.Value, every: 2}
  ReadChanged: {strict: true, parallel: true, read: [Heat], write: [Seen], changed: [Glow]}

  Warm10: *warm
  ReadByHandle: {strict: true, parallel: true, write: [Seen], read: [Stove], lookup: [Heat]}

  Warm11: *warm
  ReadByQuery: {strict: true, parallel: true, write: [Seen], queries: {All: {read: [Heat], without: [Cold]}}}

  Warm12: *warm
  Rest: {strict: true, write: [Log]}
  Stir: {parallel: true, write: [Heat], kernel: Heat.Value *= 5}
  Read12: *read
