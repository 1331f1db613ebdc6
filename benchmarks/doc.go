// Package benchmarks measures ecsgen beside plain Go. Each benchmark has the
// sub-benchmarks plain and ecsgen; docs/performance.md gives their ratios.
package benchmarks
