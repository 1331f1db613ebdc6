// Package spatial finds what a moving sphere or capsule hits and what lies near a point,
// among moving spheres and capsules, boxes, tile grids, heightfields and triangle meshes.
//
// An [Index] describes one step of the simulation and is rebuilt for the next:
//
//   - Rebuild: [Index.Reset], then [Index.AddSphere] or [Index.AddSpheres],
//     [Index.AddCapsule], [Index.AddBox] and [Index.AddTerrain], then [Index.Build].
//   - Keep what stands still: [Index.BuildStatic] once, and [Index.SetStatic] in each step.
//   - Sweep: [Index.Sweep] for every hit, [Index.First] for the earliest. For many
//     paths, [Index.Cull] first discards those that pass nothing. [Index.SweepSolid] and
//     [Index.FirstSolid] take boxes that touch as one [Solid].
//   - Look around, at the end of the step: [Index.Within], [Index.Nearest], [Index.Ray].
//   - Ask with a capsule, among the shapes and the ground: [Index.Overlap], [Index.Cast], [Index.Visible].
//   - Watch a zone: [Index.Visitors], [Index.VisitorsOfBox].
//   - Ask as a player saw it: [Index.SetHistory] after an Add, and then [Index.SeenBy] or [Index.At].
//
// Hits and neighbors depend on the set of shapes and the query alone: not on the
// order of adding, the index's history or the CPU.
package spatial
