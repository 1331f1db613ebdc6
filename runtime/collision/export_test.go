package collision

import "github.com/ecsgen/ecsgen/runtime/collision/internal/views"

// NewViews returns the systems for a test to wrap.
func NewViews() views.Systems { return newSystems() }
