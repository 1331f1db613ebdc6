package navigation

import (
	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/views"
)

// NewSystems returns the module's Go systems. Generated schedules call it.
func NewSystems() nd.Systems { return views.Implement(systems{}) }

type systems struct{}
