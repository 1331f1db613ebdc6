// Skirmish is an arena battle of thousands of drones, for the desktop and the browser.
// Without flags it plays against bots.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/examples/skirmish/link"
	"github.com/ecsgen/ecsgen/examples/skirmish/match"
	"github.com/ecsgen/ecsgen/examples/skirmish/view"
	"github.com/ecsgen/ecsgen/sync/browser"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

var (
	host     = flag.String("host", "", "host a match at this `address`; :7000 admits this machine, and 0.0.0.0:7000 all")
	join     = flag.String("join", "", "join the match at this `address`, as its host logged it; a ticket goes in $SKIRMISH_TICKET")
	fallback = flag.String("fallback", "", "with -join https://..., the WebSocket `URL` to take if UDP does not get through")
	spectate = flag.Bool("spectate", false, "with -join, watch and don't play")
	watch    = flag.String("watch", "", "play this replay `file`")
	touch    = flag.Bool("touch", false, "show the touch controls from the start")
	inspect  = flag.String("inspect", "", "serve the inspector at this `address`, such as localhost:7001")
)

func main() {
	options := match.Defaults()
	options.Flags(flag.CommandLine)
	flag.StringVar(&options.Record, "record", "", "write the replay to this new `file`")
	flag.StringVar(&options.Name, "match", "", "with -join, the `name` of a match of your own on a server")
	flag.Parse()
	options.Ticket = os.Getenv("SKIRMISH_TICKET") // other users can read a flag
	if err := run(options); err != nil {
		fmt.Fprintln(os.Stderr, "skirmish:", err)
		os.Exit(1)
	}
}

func run(o match.Options) error {
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("%q is no flag: see -help", flag.Arg(0))
	case *host != "" && *join != "", *watch != "" && *host+*join+o.Record != "":
		return errors.New("give one of -host, -join and -watch, and no -record with -watch")
	case (*spectate || o.Name+*fallback != "") && *join == "":
		return errors.New("-spectate, -match and -fallback need -join")
	case *join+*watch != "" && hostsFlag() != "":
		return fmt.Errorf("-%s is the host's to choose: leave it out with -join and -watch", hostsFlag())
	case o.Players > 1 && *host == "":
		return errors.New("-players needs -host")
	}
	inspector, err := link.Inspect(*inspect)
	if err != nil {
		return err
	}
	v := &view.View{Touch: *touch}
	ebiten.SetWindowTitle("Skirmish")
	ebiten.SetWindowSize(1280, 720)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(ebiten.SyncWithFPS) // the session has its own clock
	if *watch != "" {
		return watchReplay(*watch, v, inspector)
	}

	if o.OnTick = v.Observe; !*spectate {
		o.Controls = func() game.Controls {
			if browser.Hidden() {
				return game.Controls{}
			}
			return v.Controls()
		}
	}
	if *join == "" {
		o.Ticket = ""
	} else if !*spectate {
		name := "skirmish/" + o.Name
		o.Token, o.Keep = browser.LoadToken(name), func(t session.Token) { browser.SaveToken(name, t) }
	}
	series, err := match.NewSeries(opener(), o)
	if err != nil {
		return err
	}
	return errors.Join(play(series, v, inspector), series.Close())
}

// hostsFlag returns the name of a flag that was given and that only a host heeds, or "".
func hostsFlag() (name string) {
	flag.Visit(func(f *flag.Flag) {
		if slices.Contains([]string{"seed", "patience", "grace", "players", "ships", "drones", "seconds"}, f.Name) {
			name = f.Name
		}
	})
	return name
}

// opener returns what opens each match, as the flags say.
func opener() func(match.Options) (*match.Match, error) {
	port := link.Port{Address: *host}
	return func(o match.Options) (*match.Match, error) {
		switch {
		case *join != "":
			return match.Join(func() (transport.Transport, error) { return link.Dial(*join, *fallback) }, o)
		case *host != "":
			t, address, err := port.Listen()
			if err != nil {
				return nil, err
			}
			slog.Info("hosting", "mode", o.Mode, "join", address)
			return match.Host(t, o)
		}
		return match.Host(transport.NewSolo(), o)
	}
}
