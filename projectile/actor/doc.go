// Package actor has the [Component] that binds an actor of package gameplay to a
// projectile entity, such as a player's missile with a camera and a sound.
//
// The game's schema imports the module that holds the bindings:
//
//	imports: [github.com/ecsgen/ecsgen/projectile/actor/bindingdata]
//
// By task:
//
//   - Spawn: [New], [Component.Initialize], [Component.InitializeFrom].
//   - Pool: [Component.Bind], [Component.Unbind].
//   - Look up: [Component.Entity], [Of].
//   - Move one with the other: [Flow], [Component.Sync].
//   - Hear of it: [Component.OnInitialized], [Component.OnRebound], [SpawnWatcher], [HitWatcher], [DeathWatcher].
package actor

//go:generate go run ../../cmd/ecsgen generate bindingdata/schema.yaml
