// Package session is what every network model has in common, so that a game's loop is
// written once. Host and Join of package lockstep or replicate return a [Session].
//
//   - Setting up: [Config], which each model's own embeds, with [Sample] and [Limits].
//   - The loop: [Session], its [State], and the errors that end it.
//   - Commands: [Send], [SendAsHost] and [Config.Approve].
//   - Presentation: [Effects], and the session's Previous and Blend.
//   - Joins, leaves, stalls and desyncs: [Event]. Figures: [Stats].
//   - Admission and reconnects: [Config.Admit] and [Token].
//
// A host admits a client only if their models, schema fingerprints, asset hashes, game
// versions and tick rates are equal. Otherwise it names all that differs.
package session
