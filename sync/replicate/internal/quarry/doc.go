// Package quarry is the world that marked buffers are tested on.
package quarry

//go:generate go run ../../../../cmd/ecsgen generate schema.yaml
