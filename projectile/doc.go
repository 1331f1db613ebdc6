// Package projectile holds the Go systems of the built-in module projectile,
// whose fragments and events are in [projectiledata].
//
// A game does not call this package. Its schema imports the module and starts
// its own archetypes from the module's:
//
//	imports: [projectile]
//	archetypes:
//	  Shell: {from: projectile.Ballistic}
//	  Tank: {fragments: [core.Transform, projectile.Collider]}
//
// The generated schedule then flies every Shell that the game spawns, and emits
// [projectiledata.Spawned], [projectiledata.Hit] and [projectiledata.Died].
package projectile
