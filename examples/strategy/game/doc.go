// Package game is generated from schema.yaml. Beside that it has the methods of
// Cell, and PathCache, the type of its one resource.
package game

//go:generate go run ../../../cmd/ecsgen generate schema.yaml
