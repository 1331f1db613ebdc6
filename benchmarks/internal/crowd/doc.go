// Package crowd is the game of the state sync benchmark.
package crowd

//go:generate go run ../../../cmd/ecsgen generate schema.yaml
