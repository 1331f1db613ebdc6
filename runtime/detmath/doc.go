// Package detmath has vectors, elementary functions and random numbers that
// give the same bits on every CPU.
//
// Go may fuse a product with the sum it feeds, and package math uses different
// code on different CPUs. Here every product and quotient is rounded on its own,
// also once a call has been inlined into the caller's arithmetic, and the
// results match the kernel built-ins of the same names bit for bit. Only the
// sign and payload of a NaN are left to the CPU.
//
//   - Geometry: [Vec2], [Vec3], [Quat].
//   - Scalars: [Sqrt], [Lerp], [IsFinite], [ToInt].
//   - Trigonometry, in radians: [Sin], [Cos], [Tan], [Asin], [Acos], [Atan], [Atan2].
//   - Powers: [Exp], [Log], [Pow].
//   - Random numbers: [Rand], [NewRand], [Stream].
package detmath
