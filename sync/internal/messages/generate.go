// Package messages is what peers say to each other.
package messages

//go:generate go run ../../../cmd/ecsgen generate schema.yaml
