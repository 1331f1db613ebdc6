// Package inspect shows a world of any schema in a browser: its tables and memory, its
// entities and their values, a map, the time of each system, and the network.
// docs/inspector.md describes the page.
//
//   - Watch a running game: [New], and [Inspector.Poll] in its loop.
//   - Pause, step and edit one that is offline, or go through a replay that it plays: [Inspector.MayStep].
//   - Look into a save, a replay or a desync report: [OpenFile].
//
// The page shows all of the state to whoever can reach it, so listen on loopback.
package inspect
