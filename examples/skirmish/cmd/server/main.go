// Server hosts one match of Skirmish and exits. It needs no display, and no graphics library.
package main

import (
	"context"
	"flag"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/match"
)

var (
	listen  = flag.String("listen", "localhost:7000", "the `address` for HTTP and QUIC; 0.0.0.0:7000 admits other machines")
	web     = flag.String("web", "dist", "the `folder` with the browser build")
	cert    = flag.String("cert", "", "the PEM `file` of a certificate chain, for HTTPS and QUIC")
	key     = flag.String("key", "", "the PEM `file` of its key")
	origins = flag.String("origins", "", "other `sites` whose pages may join, with commas between them")
	drain   = flag.Duration("drain", 20*time.Second, "how long a match may go on after SIGTERM")
	inspect = flag.String("inspect", "", "serve the inspector at this `address`, such as localhost:7001")
)

func main() {
	slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, nil)))
	options := match.Defaults()
	options.Flags(flag.CommandLine)
	if flag.Parse(); flag.NArg() > 0 {
		slog.Error("the server takes only flags: see -help", "argument", flag.Arg(0))
		os.Exit(2)
	}

	terminated, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	context.AfterFunc(terminated, stop) // a second signal kills
	if err := serve(terminated, options); err != nil {
		slog.Error("failed", "err", err)
		os.Exit(1)
	}
}
