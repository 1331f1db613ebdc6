// Package record reads and writes replays, demos and desync reports. The files carry their
// schema, so a tool opens them without the game's code. docs/formats.md specifies them.
//
//   - Record a match: [NewWriter].
//   - Read its log and keyframes: [OpenReplay].
//   - Bring them into a world of this build: [NewLoader]. Package sync/replay simulates them.
//   - Open what a state-sync client recorded: [OpenDemo]. Package sync/replicate plays it.
//   - Explain a desync: [NewReport], [Report.SaveFile], [OpenReport].
//   - Shrink a snapshot: [Compress], [Decompress].
//
// Tick t is the step that a world takes when its Tick is t. So the frame of tick t
// runs on the keyframe of tick t, and leaves a world whose Tick is t+1.
package record
