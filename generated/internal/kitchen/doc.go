// Package kitchen tests that kernels which wait for the next parallel system give the results of running in turn.
package kitchen

//go:generate go run ../../../cmd/ecsgen generate schema.yaml
