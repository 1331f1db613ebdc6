// Package watch rebuilds and restarts a game whenever its sources change.
//
// A new build starts beside the running one, and takes over only when it has loaded that one's world:
//
//	next build      attaches ──────────▶ loads ──────────────▶ resumes
//	running build   ─────────▶ saves, and stands still ─▶ is ended; or resumes, if the load failed
//
// The game's side is package runtime/live.
package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"time"
)

// A Config says what to run.
type Config struct {
	// Package is the game's main package, and Args are the game's own arguments.
	Package string
	Args    []string
	// Tags are build tags, separated by commas.
	Tags string
	// The game writes to both, and Stderr also gets the watcher's messages.
	Stdout, Stderr io.Writer
}

// patience is how long a game may take over a step before the author is told what is being waited for.
const patience = 5 * time.Second

type watcher struct {
	Config
	ctx     context.Context
	files   *files
	builder builder
	// running has attached, and holds the world. next has started and not attached. Either may be nil.
	running, next *game
	// world is the last snapshot that a game gave, which is where the next starts if that one crashes.
	world []byte
	// yamlChanged says that a YAML file has changed since a game last started or reloaded.
	yamlChanged bool
	// late fires if next keeps the running game waiting.
	late <-chan time.Time
}

// Run watches until the process is interrupted. It fails only if there is no game to watch.
func Run(c Config) error {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals...)
	defer stop()
	scratch, err := os.MkdirTemp("", "ecsgen-watch-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	w := &watcher{Config: c, ctx: ctx, builder: builder{pattern: c.Package, tags: c.Tags, scratch: scratch}}
	if w.files, err = newFiles(); err != nil {
		return err
	}
	defer w.files.close()
	defer w.shutDown()
	err = w.loop()
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (w *watcher) loop() error {
	p, err := w.builder.list(w.ctx)
	if err != nil {
		return err
	}
	w.files.follow(p)
	if _, err := w.files.scan(); err != nil {
		return err
	}
	w.say("building %s; Ctrl-C stops", w.Package)
	w.update(p)
	for {
		select {
		case <-w.ctx.Done():
			return nil
		case <-w.files.stirred:
			w.takeUpChanges()
		case <-w.next.replied():
			w.handOver()
		case <-w.late:
			w.say("the new build has not called live.Attach yet, so the old one runs on")
		case <-w.next.ended():
			w.say("the latest build ended (%v); %s", w.next.cmd.ProcessState, w.status())
			w.dropNext()
		case <-w.running.ended():
			w.bury()
		}
	}
}

// say is silent after an interrupt, which has also ended the game, the build, and whatever reads the output.
func (w *watcher) say(format string, args ...any) {
	if w.ctx.Err() == nil {
		fmt.Fprintf(w.Stderr, "watch: "+format+"\n", args...)
	}
}

func (w *watcher) status() string {
	if w.running != nil {
		return "the old game runs on"
	}
	return "waiting for a change"
}

func (w *watcher) report(what string, err error) { w.say("%s; %s\n%v", what, w.status(), err) }

func (w *watcher) takeUpChanges() {
	changed, err := w.files.scan()
	if err != nil {
		w.say("%v", err)
	}
	if len(changed) == 0 {
		return
	}
	w.yamlChanged = w.yamlChanged || slices.ContainsFunc(changed, isYAML)
	if len(changed) == 1 {
		w.say("%s changed", relative(changed[0]))
	} else {
		w.say("%s and %d more changed", relative(changed[0]), len(changed)-1)
	}
	p, err := w.builder.list(w.ctx)
	if err != nil {
		w.report("the build failed", err)
		return
	}
	w.files.follow(p)
	w.update(p)
}

// update need not know which files are schemas and which are data: a change that leaves the program as it was is one of data.
func (w *watcher) update(p *project) {
	program, err := w.builder.build(w.ctx, p)
	if err != nil {
		w.report("the build failed", err)
		return
	}
	if !w.yamlChanged && cmp.Or(w.next, w.running).runs(program) {
		w.say("the game is up to date")
		return
	}
	w.dropNext()
	w.yamlChanged = false
	if w.running.runs(program) && !w.reload() {
		return
	}
	if !p.attaches && w.running != nil {
		w.say("the game no longer imports package live, so it starts afresh")
		w.running.stop()
		w.running, w.world = nil, nil
	}
	if w.next, err = start(program, w.builder.scratch, w.Config); err != nil {
		w.report("the game did not start", err)
	} else if w.running != nil {
		w.late = time.After(patience)
	} else if !p.attaches {
		w.say("started; to keep its world across changes, call live.Attach")
	}
}

// reload offers the running game its data files, and reports whether they need a restart.
func (w *watcher) reload() (restart bool) {
	if !w.save() { // in case the new data crashes it
		return w.ctx.Err() == nil
	}
	r, err := w.running.ask(w.ctx, request{Verb: "reload"}, func() {})
	w.running.resume()
	switch {
	case errors.Is(err, errEnded):
		w.bury()
	case err != nil:
		w.report("the data files did not load", err)
	case r.Data == "reloaded":
		w.say("reloaded the data files")
	case r.Data == "same":
		w.say("the game is up to date")
	}
	return r.Data == "restart"
}

// save takes the running game's world, and leaves that game standing still. It returns false if the game has ended.
func (w *watcher) save() bool {
	r, err := w.running.ask(w.ctx, request{Verb: "save"}, func() {
		w.say("waiting for the game to call Poll; if it hangs, end it")
	})
	if err == nil {
		w.world = r.World
	} else if errors.Is(err, errEnded) {
		w.bury()
	}
	return err == nil
}

// handOver answers the next build's Attach.
func (w *watcher) handOver() {
	if w.running != nil && !w.save() && w.ctx.Err() != nil {
		return
	}
	if w.world != nil {
		if _, err := w.next.ask(w.ctx, request{Verb: "load", World: w.world}, func() {}); err != nil {
			w.dropNext()
			w.running.resume()
			w.report("the world did not load", err)
			return
		}
	}
	w.running.stop()
	w.running, w.next, w.late = w.next, nil, nil
	if w.world != nil {
		w.say("restarted, with its world")
	} else {
		w.say("started")
	}
	w.running.resume()
}

// dropNext notes that the running game may not have seen the data files that the next one read.
func (w *watcher) dropNext() {
	w.next.stop()
	w.next, w.late, w.yamlChanged = nil, nil, true
}

// bury follows the end of the running game. One that ended well has no more use for its world.
func (w *watcher) bury() {
	state := w.running.cmd.ProcessState
	w.running.stop()
	w.running, w.late = nil, nil
	if state.Success() {
		w.world = nil
	}
	if w.world != nil {
		w.say("the game ended (%v); the next build goes on from the last change", state)
	} else {
		w.say("the game ended (%v); the next build starts afresh", state)
	}
}

// shutDown gives the running game a moment to end by itself, since the terminal has interrupted it too.
func (w *watcher) shutDown() {
	if g := cmp.Or(w.running, w.next); g != nil {
		select {
		case <-g.ended():
		case <-time.After(2 * time.Second):
		}
	}
	w.running.stop()
	w.next.stop()
}
