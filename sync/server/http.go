package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/net/netutil"
)

// Handle adds a route of the game's own to the public port, as [http.ServeMux.Handle] does.
// The server has GET /play, /healthz and /server.json, and with Config.Web the pattern "/".
func (s *Server) Handle(pattern string, handler http.Handler) { s.routes.Handle(pattern, handler) }

func (s *Server) newRoutes() *http.ServeMux {
	routes := http.NewServeMux()
	routes.Handle("GET /play", s.ports.sockets)
	routes.HandleFunc("GET /healthz", s.serveHealth)
	routes.HandleFunc("GET /server.json", s.serveDescription)
	if s.config.Web != "" {
		routes.Handle("/", newFiles(s.config.Web))
	}
	return routes
}

func (s *Server) serveHealth(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if s.draining() {
		http.Error(w, "draining", http.StatusServiceUnavailable)
		return
	}
	_, _ = io.WriteString(w, "ok\n") // the client may have gone
}

// serveDescription tells a page that it came from a game server, and how to reach that by UDP.
func (s *Server) serveDescription(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store") // a restart changes the fingerprint
	_ = json.NewEncoder(w).Encode(map[string]string{
		"webtransport": "https://" + cmp.Or(s.config.PublicUDP, s.ports.udpAddress(r.Host)),
		"fingerprint":  s.Fingerprint(),
	})
}

// serveHTTP serves the public port and the metrics until stop is called.
func (s *Server) serveHTTP(fail context.CancelCauseFunc) (stop func()) {
	var servers []*http.Server
	var serving sync.WaitGroup
	start := func(listener net.Listener, web *http.Server) {
		// A WebSocket has its own limits, and none of these. A large file may take minutes on a thin link.
		web.ReadHeaderTimeout, web.ReadTimeout, web.WriteTimeout, web.IdleTimeout = 10*time.Second, 30*time.Second, 10*time.Minute, 30*time.Second
		web.MaxHeaderBytes, web.ErrorLog = 32<<10, slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn)
		web.Protocols = new(http.Protocols)
		web.Protocols.SetHTTP1(true) // which alone can upgrade to a WebSocket
		servers = append(servers, web)
		serving.Go(func() {
			defer listener.Close()
			var err error
			if web.TLSConfig == nil {
				err = web.Serve(listener)
			} else {
				err = web.ServeTLS(listener, "", "")
			}
			if !errors.Is(err, http.ErrServerClosed) {
				fail(failure{fmt.Errorf("serving HTTP: %w", err)})
			}
		})
	}
	// Beside the players' sockets there is room for downloads, of which a page opens several.
	start(netutil.LimitListener(s.ports.tcp, 4*s.config.MaxConnections+64), &http.Server{Handler: s.routes, TLSConfig: s.config.TLS.Clone()})
	if s.ports.metrics != nil {
		routes := http.NewServeMux()
		routes.Handle("GET /metrics", promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
		start(netutil.LimitListener(s.ports.metrics, 64), &http.Server{Handler: routes})
	}
	return func() {
		for _, web := range servers {
			web.Close()
		}
		serving.Wait()
	}
}

func (s *Server) logAddresses() {
	page := url.URL{Scheme: "http", Host: s.Addr().String()}
	if s.config.TLS != nil {
		page.Scheme = "https"
	}
	join := url.URL{Scheme: "quic", Host: page.Host, Fragment: s.Fingerprint()}
	log := s.config.Log
	if s.ports.metrics != nil {
		log = log.With("metrics", "http://"+s.ports.metrics.Addr().String()+"/metrics")
	}
	log.Info("listening", "page", page.String(), "join", join.String())
}
