package navigation

import (
	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/views"
)

func (systems) MeasureCrowd(s views.MeasureCrowdSystem) {
	var widest float32
	for r := range s.Rows() {
		widest = max(widest, nd.BodyRadius(r.AgentRadius()))
	}
	s.Crowd().Widest = widest
}
