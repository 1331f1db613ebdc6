// Package reach tests kernels that reach beyond their rows against a model in plain Go.
package reach

//go:generate go run ../../../cmd/ecsgen generate schema.yaml
