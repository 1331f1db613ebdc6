// Package sample is generated from a schema that uses every feature, so that its
// tests run the generator's output and the runtime together.
package sample

//go:generate go run ../../../cmd/ecsgen generate schema.yaml
