package messages

//go:generate go run ../../../cmd/ecsgen generate schema.yaml
