// Package arena is a small game that imports the module projectile, for its tests.
package arena

//go:generate go run ../../../cmd/ecsgen generate schema.yaml
