// Package game is generated from schema.yaml.
package game

//go:generate go run ../../../cmd/ecsgen generate schema.yaml
