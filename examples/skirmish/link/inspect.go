package link

import (
	"log/slog"
	"net/http"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/inspect"
)

// Inspect serves a schedule's inspector until the program exits. Without an address it
// returns nil, which is an inspector that does nothing.
func Inspect(address string, schedule *ecs.Schedule) (*inspect.Inspector, error) {
	if address == "" {
		return nil, nil
	}
	listener, err := ListenTCP(address)
	if err != nil {
		return nil, err
	}
	inspector := inspect.New(schedule)
	slog.Info("inspecting", "page", "http://"+listener.Addr().String())
	go func() { slog.Error("the inspector stopped", "err", http.Serve(listener, inspector)) }()
	return inspector, nil
}
