package game

import "github.com/ecsgen/ecsgen/runtime/spatial"

// A Radar has an index of units for each side.
type Radar [2]spatial.Index

// Reset empties it.
func (r *Radar) Reset() {
	r[SideCyan].Reset()
	r[SideAmber].Reset()
}
