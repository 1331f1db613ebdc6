// Package replicate is state sync: the host alone simulates, and each client's world
// mirrors the part of it that the schema marks and that the client may see.
//
// It runs the same schema and systems as package lockstep, and package session has what
// the two share.
//
//   - [Host] and [Join] install a [Session], and [Session.Update] pumps it.
//   - [Config.ViewRadius], [Config.Viewpoints], [Config.Visible] and [Config.VisiblePlace] say who sees what.
//   - [Config.BytesPerSecond] and [Config.Priority] share out the bandwidth.
//   - The schema's predict has a client run ahead, and [Config.CorrectionTime] smooths its mistakes.
//   - [Session.Moment] is what a client shows, and [Config.MaxRewind] how far back the host believes that.
//   - A client records a demo to Config.Replay, which [NewPlayer] plays. [Session.PlayRecent] plays the last few seconds.
//   - [Session.NetworkID] and [Session.Entity] name entities across peers, whose handles differ.
//
// docs/state-sync.md has the rules, and docs/schema.md the marks.
package replicate
