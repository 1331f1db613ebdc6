// Package benchmarks measures ecsgen beside plain Go. The command in run
// records the suite in docs/performance.md; go test -bench runs the same
// cases one side at a time, which suits profiling.
package benchmarks
