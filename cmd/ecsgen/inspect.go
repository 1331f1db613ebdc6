package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/inspect"
)

func inspectFile(flags *flag.FlagSet) action {
	var c inspect.PrintConfig
	serve := flags.Bool("serve", false, "serve the inspector's page on loopback until interrupted, instead of printing")
	port := flags.Int("port", 0, "serve on port `N`, instead of a free one")
	flags.Uint64Var(&c.Tick, "tick", 0, "print a replay's last keyframe up to tick `N`, instead of its first")
	flags.StringVar(&c.Search, "search", "", "print only the entities that match `TERMS`, such as 'Health.Points<50 !Frozen'")
	flags.IntVar(&c.Limit, "limit", 20, "print at most `N` items of each list")
	memory := flags.Int64("memory", 1024, "refuse a state that needs more than `MIB` mebibytes")
	return func(args []string, stdout, _ io.Writer) error {
		given := map[string]bool{}
		flags.Visit(func(f *flag.Flag) { given[f.Name] = true })
		switch {
		case len(args) != 1:
			return usageError("name one save, replay or desync report")
		case *serve && (given["tick"] || given["search"] || given["limit"]):
			return usageError("-tick, -search and -limit are for printing: with -serve, choose on the page")
		case given["port"] && !*serve:
			return usageError("-port needs -serve")
		case *port < 0 || *port > 65535:
			return usageError("-port must be from 0 to 65535")
		case c.Limit < 1:
			return usageError("-limit must be 1 or more")
		case *memory < 1 || *memory > 1<<30:
			return usageError("-memory must be from 1 to 1073741824")
		}
		f, err := inspect.OpenFile(args[0], inspect.WithMemoryLimit(*memory<<20))
		if err != nil {
			return withMemoryHint(err)
		}
		defer f.Close()
		if !*serve {
			return withMemoryHint(f.Print(stdout, c))
		}
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		return serveLoopback(ctx, f, *port, stdout)
	}
}

func withMemoryHint(err error) error {
	if errors.Is(err, ecs.ErrTooLarge) {
		return fmt.Errorf("%w\nif you trust the file, raise -memory", err)
	}
	return err
}

// serveLoopback returns nil once ctx is done.
func serveLoopback(ctx context.Context, page http.Handler, port int, stdout io.Writer) error {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return fmt.Errorf("%w: give another -port, or none", err)
	}
	server := &http.Server{Handler: page, ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	fmt.Fprintf(stdout, "open http://%s/ in a browser; Ctrl-C stops serving\n", listener.Addr())
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
