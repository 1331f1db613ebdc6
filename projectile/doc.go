// Package projectile runs the built-in module projectile, whose fragments and
// events are in package projectiledata.
//
// A game's systems need not import it. The game's schema imports the module and
// starts its own archetypes from the module's:
//
//	imports: [projectile]
//	archetypes:
//	  Shell: {from: projectile.Ballistic}
//	  Tank: {fragments: [core.Transform, collision.Collider]}
//
// The generated schedule then flies every Shell that the game spawns, and emits
// Spawned, Hit and Died.
//
//   - Launch from outside a system, with errors: [Spawn], [Check].
//   - Read configs from data files: package projectile/config.
package projectile
