// Package bench is generated from the schema that the storage and kernel benchmarks use.
package bench

//go:generate go run ../../../cmd/ecsgen generate schema.yaml
