// Package spatial finds what a moving sphere hits and what lies near a point,
// among moving spheres, moving capsules and static boxes.
//
// An [Index] describes one step of the simulation and is rebuilt for the next:
//
//   - Rebuild: [Index.Reset], then [Index.AddSphere] or [Index.AddSpheres],
//     [Index.AddCapsule] and [Index.AddBox], then [Index.Build].
//   - Sweep: [Index.Sweep] for every hit, [Index.First] for the earliest. For many
//     paths, [Index.Cull] first discards those that pass nothing. [Index.SweepSolid] and
//     [Index.FirstSolid] take boxes that touch as one [Solid].
//   - Look around, at the end of the step: [Index.Within], [Index.Nearest], [Index.Ray].
//
// Hits and neighbors depend on the set of shapes and the query alone: not on the
// order of adding, the index's history or the CPU.
package spatial
