// Package compiled knows the schemas that this program has generated code for. A file of
// such a schema can ask for no more memory than the game's own state takes, so it gets a
// higher limit than one whose schema only the file vouches for.
package compiled

import "sync"

var fingerprints sync.Map

// Add notes a schema, when its generated code is first used.
func Add(fingerprint uint64) { fingerprints.Store(fingerprint, true) }

// Has reports whether Add was called with that fingerprint.
func Has(fingerprint uint64) bool {
	_, ok := fingerprints.Load(fingerprint)
	return ok
}
