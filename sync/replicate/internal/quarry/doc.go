// Package quarry is the world that marked buffers, and projectiles with exact marks, are tested on.
package quarry

//go:generate go run ../../../../cmd/ecsgen generate schema.yaml
