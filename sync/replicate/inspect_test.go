package replicate_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/inspect"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

var twoPlayers = session.Config{Players: 2, Input: session.Sample(func(ecs.Seat, uint64) field.Input { return field.Input{} })}

// models has lockstep too, because this game suits both.
var models = map[string]func(a, b *ecs.Schedule, x, y transport.Transport) (host, client session.Session, err error){
	"lockstep": func(a, b *ecs.Schedule, x, y transport.Transport) (session.Session, session.Session, error) {
		host, err := lockstep.Host(a, x, lockstep.Config{Config: twoPlayers})
		client, other := lockstep.Join(b, y, lockstep.Config{Config: twoPlayers})
		return host, client, errors.Join(err, other)
	},
	"state sync": func(a, b *ecs.Schedule, x, y transport.Transport) (session.Session, session.Session, error) {
		host, err := replicate.Host(a, x, replicate.Config{Config: twoPlayers})
		client, other := replicate.Join(b, y, replicate.Config{Config: twoPlayers})
		return host, client, errors.Join(err, other)
	},
}

func call(in *inspect.Inspector, method, query string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	in.ServeHTTP(w, httptest.NewRequest(method, "http://localhost/?"+query, nil))
	return w
}

// shown returns the page's figures by card and name.
func shown(t *testing.T, in *inspect.Inspector) map[string]string {
	answer := make(chan *httptest.ResponseRecorder, 1)
	go func() {
		w := call(in, "GET", "get=status")
		for w.Code == http.StatusServiceUnavailable { // the machine is busy
			w = call(in, "GET", "get=status")
		}
		answer <- w
	}()
	for len(answer) == 0 {
		in.Poll()
		time.Sleep(time.Millisecond)
	}
	var status struct {
		Game struct {
			Network []struct {
				Name    string
				Figures []struct{ Name, Text string }
			}
		}
	}
	if w := <-answer; json.Unmarshal(w.Body.Bytes(), &status) != nil {
		t.Fatal(w.Body)
	}
	figures := map[string]string{}
	for _, card := range status.Game.Network {
		for _, f := range card.Figures {
			figures[card.Name+": "+f.Name] = f.Text
		}
	}
	return figures
}

func TestAnInspectorPausesAndStepsASessionThatPlaysAlone(t *testing.T) {
	for _, mode := range []string{"lockstep", "rollback", "state"} {
		t.Run(mode, func(t *testing.T) {
			w, now := field.NewWorld(), time.Now()
			schedule := field.NewSchedule(w, field.Rules{})
			s, err := installOn(mode, true, schedule, transport.NewSolo(), session.Config{Input: restless})
			if err != nil {
				t.Fatal(err)
			}
			in := inspect.New(schedule)
			shown(t, in)
			// after returns the ticks of two seconds that follow some requests, at two for each update.
			after := func(actions ...string) uint64 {
				for _, action := range actions {
					if w := call(in, "POST", "do="+action); w.Code != http.StatusNoContent {
						t.Fatalf("%s gave %d", action, w.Code)
					}
				}
				before := w.Tick()
				for range 60 {
					if now = now.Add(time.Second/30 + 1); !in.MayStep() || s.Update(now) != nil {
						t.Fatal("the session was not updated")
					}
				}
				return w.Tick() - before
			}
			after()
			if n := after("pause"); n != 0 || s.Blend() != 1 {
				t.Errorf("it ran %d ticks while paused, and blends at %v", n, s.Blend())
			}
			if n := after("step", "step", "step"); n != 3 {
				t.Errorf("3 steps ran %d ticks", n)
			}
			if n := after("resume"); n != 120 {
				t.Errorf("two seconds after the pause had %d ticks", n)
			}
			after("pause")
			err = s.End()
			if after(); err != nil || s.State() != session.Ended {
				t.Errorf("End left the paused session %v, with %v", s.State(), err)
			}
		})
	}
}

func TestAnInspectorFindsTheSessionAndCannotHoldIt(t *testing.T) {
	for name, install := range models {
		t.Run(name, func(t *testing.T) {
			a, b := field.NewSchedule(field.NewWorld(), field.Rules{}), field.NewSchedule(field.NewWorld(), field.Rules{})
			early := inspect.New(a)
			if early.MayStep(); call(early, "POST", "do=pause").Code != http.StatusNoContent || early.MayStep() {
				t.Fatal("the game could not be paused before it had a session")
			}
			x, y := transport.NewPair()
			host, client, err := install(a, b, x, y)
			if err != nil {
				t.Fatal(err)
			}
			defer host.Close()
			defer client.Close()
			late, now := inspect.New(b), time.Now()
			for range 120 {
				if !early.MayStep() || !late.MayStep() {
					t.Fatal("an inspector held a networked game")
				}
				now = now.Add(time.Second / 60)
				if err := errors.Join(host.Update(now), client.Update(now)); err != nil {
					t.Fatal(err)
				}
			}
			for _, in := range []*inspect.Inspector{early, late} {
				if w := call(in, "POST", "do=pause"); w.Code != http.StatusForbidden {
					t.Errorf("pausing gave %d", w.Code)
				}
			}

			link, _ := host.SeatStats(1)
			if f := shown(t, early); f[name+" host: state"] != "running" || link.BytesSent == 0 || f["seat 1: bytes sent"] != strconv.FormatUint(link.BytesSent, 10) {
				t.Errorf("the host shows %v, and has %+v", f, link)
			}
			if f := shown(t, late); f[name+" client: seat"] != "seat 1" || f["to the host: loss"] != "0.0 %" || !strings.HasSuffix(f["to the host: round trip"], " ms") {
				t.Errorf("the client shows %v", f)
			}
		})
	}
}
