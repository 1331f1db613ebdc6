package: projectiledata
module: projectile
imports: [core]
