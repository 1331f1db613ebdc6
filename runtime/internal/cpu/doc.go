// Package cpu chooses the path that kernels take.
package cpu
