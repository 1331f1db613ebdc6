// Package wild has the systems that reach beyond their rows: to neighbours, other entities, a buffer and a singleton.
package wild

//go:generate go run ../../../cmd/ecsgen generate schema.yaml
