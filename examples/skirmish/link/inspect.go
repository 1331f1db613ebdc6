//go:build !js

package link

import (
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/inspect"
)

// An Inspector serves the page of the newest match, until the program exits. The nil Inspector does nothing.
type Inspector struct {
	shown atomic.Pointer[inspect.Inspector]
}

// Inspect listens, or without an address returns nil. As for every transport, an address without a host admits only this machine.
func Inspect(address string) (*Inspector, error) {
	if address == "" {
		return nil, nil
	}
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	in := new(Inspector)
	slog.Info("inspecting", "page", "http://"+listener.Addr().String())
	go func() { slog.Error("the inspector stopped", "err", http.Serve(listener, in)) }()
	return in, nil
}

func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if shown := in.shown.Load(); shown != nil {
		shown.ServeHTTP(w, r)
	} else {
		http.Error(w, "no match has been opened yet", http.StatusServiceUnavailable)
	}
}

// Show has the page show a schedule's world. It returns the Poll and MayStep for that world's loop.
func (in *Inspector) Show(schedule *ecs.Schedule) (poll func(), mayStep func() bool) {
	var shown *inspect.Inspector
	if in != nil {
		shown = inspect.New(schedule)
		in.shown.Store(shown)
	}
	return shown.Poll, shown.MayStep
}
