// Package generated holds, in its subpackages, ecsgen's output for the built-in
// modules. Their schemas are in schema/modules.
//
// They are generated without cmd/ecsgen, which imports them and so does not build while they are stale.
package generated

//go:generate go run ../gen/internal/cmd/ecsgen generate -out core ../schema/modules/core.yaml
//go:generate go run ../gen/internal/cmd/ecsgen generate -out syncdata ../schema/modules/sync.yaml
//go:generate go run ../gen/internal/cmd/ecsgen generate -out gameplaydata ../schema/modules/gameplay.yaml
//go:generate go run ../gen/internal/cmd/ecsgen generate -out collisiondata ../schema/modules/collision.yaml
//go:generate go run ../gen/internal/cmd/ecsgen generate -out projectiledata ../schema/modules/projectile.yaml
//go:generate go run ../gen/internal/cmd/ecsgen generate -out navigationdata ../schema/modules/navigation.yaml
//go:generate go run ../gen/internal/cmd/ecsgen generate -out characterdata ../schema/modules/character.yaml
