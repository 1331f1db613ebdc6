// Package gameplay gives a game its rules, levels, players and actors, on top of a
// world whose schema imports the built-in module gameplay.
//
// Actors are for the few things that need identity and callbacks. They are Go values
// outside the world: they tick in [Game.Update], never in a step, and are never rolled
// back. What they decide reaches the simulation as a command, and a replicated actor
// begins and ends only when no rollback can undo that.
//
//   - Start: [New], with a [Config] of classes, and [Game.Update] every frame.
//   - Offline: [Game.Fill] before each step. Online: [Game.SetSession]. Replays: [Playback].
//   - Actors: [Game.Spawn], [Game.SpawnDeferred], [Actor.Destroy], [Find], [Ref].
//   - Hooks: the optional interfaces listed at [Component].
//   - Levels: [Levels], [Game.ChangeLevel], [Game.StreamIn], [Game.StreamOut].
//   - Rules: [Game.Mode], [Game.State], [Game.SetPhase], [Send].
//   - Players: [Player], [Game.AddBot], [Player.Possess].
//   - Editors: [Game.Preview].
package gameplay
