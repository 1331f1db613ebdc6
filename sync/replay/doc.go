// Package replay simulates recorded matches, and records offline ones.
//
//   - Watch one, also of an earlier build, and seek in it: [NewPlayer].
//   - Play it in time, and draw between its ticks: [Player.Update], [Player.Previous], [Player.Blend].
//   - Learn how faithful that is: [Player.OtherBuild], [Player.Comparison], [Player.Drifts], [Player.Skipped].
//   - Check that this build gives the same match: [Verify].
//   - Record play without a session: [NewRecorder].
//
// Package record opens the files, also without the game's code.
package replay
