// Package ecs is the part of a world that does not depend on its schema. A
// generated World embeds [World] and adds the typed accessors and queries.
//
//   - Make a world: the generated NewWorld, with an [Option].
//   - Run it: [Schedule.Step], or [Schedule.StepFrame] with a [Frame] of inputs and commands.
//   - Write a system: [System] has the tick, its length and random numbers.
//   - Spawn from data: [Template], [FragmentKey], [Assets].
//   - Roll back: [World.CopyFrom], [World.Clone], [World.Checksum].
//   - Keep or send the state: [World.AppendSnapshot], [World.Restore].
//   - Save and migrate it: [World.SaveFile], [World.LoadFile], [World.Load], [WithMigration], [BreakingChanges].
//   - Find a desync: [Diff].
//   - Draw it: [Sidecar].
//   - Write a tool for any schema: [Open], [Dynamic].
//
// A world is used by one goroutine at a time.
package ecs
