// Package game is generated from schema.yaml: all that a match of Skirmish knows. Lengths are in metres.
package game

//go:generate go tool ecsgen generate schema.yaml
