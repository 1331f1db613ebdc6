// Package replay simulates recorded matches, and records offline ones.
//
//   - Watch one, and seek in it: [NewPlayer].
//   - Check that this build gives the same match: [Verify].
//   - Record play without a session: [NewRecorder].
//
// Package record opens the files, also without the game's code.
package replay
