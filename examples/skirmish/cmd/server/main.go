// Server hosts matches of Skirmish. It needs no display, and no graphics library.
package main

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/link"
	"github.com/ecsgen/ecsgen/examples/skirmish/match"
	"github.com/ecsgen/ecsgen/sync/server"
)

var (
	cert    = flag.String("cert", "", "the PEM `file` of a certificate chain, for TCP and UDP")
	key     = flag.String("key", "", "the PEM `file` of its key")
	tickets = flag.String("tickets", "", "admit only players with a ticket that was signed with the key in this `file`")
	origins = flag.String("origins", "", "other `sites` whose pages may join, with commas between them")
	inspect = flag.String("inspect", "", "serve the newest match's inspector at this `address`, such as localhost:7001")
)

func main() {
	slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, nil)))
	options, config := match.Defaults(), server.Config{Agones: server.AgonesFromEnvironment()}
	options.Flags(flag.CommandLine)
	flag.StringVar(&config.Address, "listen", ":7000", "the `address` for TCP and UDP; 0.0.0.0:7000 admits other machines")
	flag.StringVar(&config.PublicUDP, "public-udp", "", "the `host:port` at which browsers reach UDP, if a proxy serves the page")
	flag.StringVar(&config.Web, "web", "dist", "the `folder` with the browser build")
	flag.StringVar(&config.Replays, "replays", "", "record each match in this `folder`")
	flag.StringVar(&config.Metrics, "metrics", "", "serve Prometheus metrics at this `address`")
	flag.IntVar(&config.MaxMatches, "matches", 4, "how many matches may run side by side")
	flag.IntVar(&config.StopAfter, "stop-after", 0, "exit after so many matches")
	flag.DurationVar(&config.Drain, "drain", 20*time.Second, "how long matches may go on after SIGTERM")
	if flag.Parse(); flag.NArg() > 0 {
		slog.Error("the server takes only flags: see -help", "argument", flag.Arg(0))
		os.Exit(2)
	}

	terminated, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	context.AfterFunc(terminated, stop) // a second signal kills
	if err := serve(terminated, config, options); err != nil {
		slog.Error("failed", "err", err)
		os.Exit(1)
	}
}

func serve(terminated context.Context, config server.Config, options match.Options) error {
	if err := readSecrets(&config); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(config.Web, "index.html")); err != nil {
		slog.Warn("browsers cannot play: make their build with go run ./cmd/buildweb", "err", err)
		config.Web = ""
	}
	if config.Drain == 0 {
		config.Drain = -1 // to the server, 0 is its default
	}
	config.Origins = strings.Fields(strings.ReplaceAll(*origins, ",", " "))
	inspector, err := link.Inspect(*inspect)
	if err != nil {
		return err
	}
	config.Open = func(m *server.Match) (server.Game, error) { return open(m, options, inspector) }
	s, err := server.Listen(config)
	if err != nil {
		return err
	}
	return s.Run(terminated)
}

func readSecrets(config *server.Config) error {
	if *cert != "" || *key != "" {
		pair, err := tls.LoadX509KeyPair(*cert, *key)
		if err != nil {
			return errors.Join(errors.New("-cert and -key must name a certificate and its key"), err)
		}
		config.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	}
	if *tickets != "" {
		text, err := os.ReadFile(*tickets)
		if err != nil {
			return fmt.Errorf("-tickets: %w", err)
		}
		config.TicketKey = append([]byte{}, bytes.TrimSpace(text)...) // not nil, so that an empty file is refused
	}
	return nil
}
