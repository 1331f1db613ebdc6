package main

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/actors"
	"github.com/ecsgen/ecsgen/examples/skirmish/link"
	"github.com/ecsgen/ecsgen/examples/skirmish/match"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/websocket"
)

// serve hosts a match for browsers and native games together. Once terminated is done, it drains.
func serve(terminated context.Context, o match.Options) (err error) {
	listener, err := link.ListenTCP(*listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	var secure *tls.Config
	page := "http://" + listener.Addr().String()
	if *cert != "" || *key != "" {
		pair, err := tls.LoadX509KeyPair(*cert, *key)
		if err != nil {
			return errors.Join(errors.New("-cert and -key must name a certificate and its key"), err)
		}
		secure = &tls.Config{Certificates: []tls.Certificate{pair}}
		listener, page = tls.NewListener(listener, secure), "https://"+listener.Addr().String()
	}

	browsers, err := websocket.NewHost(websocket.Config{Origins: strings.Fields(strings.ReplaceAll(*origins, ",", " ")), IdleTimeout: link.IdleTimeout})
	if err != nil {
		return err
	}
	natives, join, err := link.Listen(*listen, secure)
	if err != nil {
		return err
	}
	o.Admit = admit(terminated)
	m, err := match.Host(transport.Merge(natives, browsers), o)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: routes(terminated, browsers, o.Mode), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	defer func() { err = errors.Join(err, m.Close(), server.Close()) }()
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("HTTP stopped", "err", err)
		}
	}()
	slog.Info("listening", "mode", o.Mode, "page", page, "join", join)
	return run(terminated, m)
}

// admit lets only lost players into a match that is draining.
func admit(terminated context.Context) func(session.Request) error {
	return func(r session.Request) error {
		if terminated.Err() != nil && !r.Reclaimed {
			return errors.New("the server is shutting down")
		}
		return nil
	}
}

func routes(terminated context.Context, browsers http.Handler, mode match.Mode) http.Handler {
	if _, err := os.Stat(filepath.Join(*web, "skirmish.wasm")); err != nil {
		slog.Warn("browsers cannot play: make their build with go run ./cmd/buildweb", "err", err)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /play", browsers)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if terminated.Err() != nil {
			http.Error(w, "draining", http.StatusServiceUnavailable)
			return
		}
		_, _ = w.Write([]byte("ok\n"))
	})
	// The page asks this, to learn that there is a match to join.
	mux.HandleFunc("GET /mode", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(mode)) })
	mux.Handle("GET /", http.FileServer(http.Dir(*web)))
	return mux
}

// whistle is how long the players have to follow when a match is called off.
const whistle = 3 * time.Second

// run updates the match until it is over.
func run(terminated context.Context, m *match.Match) error {
	inspector, err := link.Inspect(*inspect, m.Schedule)
	if err != nil {
		return err
	}
	var deadline time.Time
	for ticker := time.Tick(4 * time.Millisecond); !m.Over(); <-ticker {
		now := time.Now()
		if err := m.Update(now); err != nil {
			return err
		}
		inspector.Poll()
		if terminated.Err() != nil && deadline.IsZero() {
			deadline = now.Add(*drain)
			slog.Info("draining", "deadline", deadline)
		}
		switch draining := !deadline.IsZero(); {
		case draining && m.Session.State() == session.Waiting:
			return nil
		case draining && now.After(deadline.Add(whistle)):
			slog.Warn("a player held up the end of the match")
			return nil
		case draining && now.After(deadline), m.World.Sync.Seats().Taken == 0:
			actors.Finish(m.Actors) // time is up, or everyone has left
		}
	}
	return nil
}
