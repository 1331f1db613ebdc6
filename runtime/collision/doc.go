// Package collision runs the built-in module collision, whose fragments and events are in package collisiondata.
//
// A game's systems need not import it. The game's schema imports the module, and its
// systems ask the resource Colliders, which is a spatial.Index, in any phase:
//
//		imports: [collision]
//		archetypes:
//		  Tank: {fragments: [core.Transform, collision.Collider]}
//		systems:
//		  Look: {read: [core.Transform, collision.Colliders]}
//
//	  - Make tile grids, heightfields and meshes in Go: [Terrains].
//	  - Read them from data files: package runtime/collision/config.
//	  - For a module that moves things: [Up], [TeleportRule], [SeatOf].
package collision
