package replicate_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

var _ gameplay.Session = session.Session(nil)

func install(mode string, hosts bool, w *field.World, t transport.Transport, c session.Config) (session.Session, error) {
	return installOn(mode, hosts, field.NewSchedule(w, field.Rules{}), t, c)
}

func installOn(mode string, hosts bool, schedule *ecs.Schedule, t transport.Transport, c session.Config) (session.Session, error) {
	locked := lockstep.Config{Config: c, InputDelay: 8}
	if mode == "rollback" {
		locked.InputDelay, locked.Rollback = 0, 12
	}
	switch {
	case mode == "state" && hosts:
		return replicate.Host(schedule, t, replicate.Config{Config: c})
	case mode == "state":
		return replicate.Join(schedule, t, replicate.Config{Config: c})
	case hosts:
		return lockstep.Host(schedule, t, locked)
	}
	return lockstep.Join(schedule, t, locked)
}

func TestOneLoopPlaysUnderEveryModel(t *testing.T) {
	for _, mode := range []string{"lockstep", "rollback", "state"} {
		t.Run(mode, func(t *testing.T) {
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			shots := 0
			config := session.Config{
				Dedicated: true,
				Input: session.Sample(func(ecs.Seat, uint64) field.Input {
					shots--
					return field.Input{Fire: shots >= 0}
				}),
				Approve: func(c ecs.FrameCommand) error {
					if c.Wire[0] != 0 {
						return errors.New("too far")
					}
					return nil
				},
			}
			net, w := simnet.New(1, simnet.Link{Latency: 40 * time.Millisecond}), field.NewWorld()
			w.SpawnHero(field.DefaultHero())
			host, err := install(mode, true, w, net.Host(), config)
			must(err)
			link := net.Dial()
			guest, err := install(mode, false, field.NewWorld(), link, config)
			must(err)

			var bells [2]int
			var events [2][]session.Event
			run := func(frames int) (err error) {
				for ; frames > 0 && err == nil; frames-- {
					net.Advance(time.Second/60 + 1)
					for i, s := range []session.Session{host, guest} {
						err = errors.Join(err, s.Update(net.Now()))
						events[i] = slices.AppendSeq(events[i], s.Events())
						for e := range session.Effects[field.Bell](s) {
							if e.Status == session.Confirmed {
								bells[i]++
							}
						}
					}
				}
				return err
			}
			find := func(peer int, kind session.EventKind) session.Event {
				t.Helper()
				i := slices.IndexFunc(events[peer], func(e session.Event) bool { return e.Kind == kind })
				if i < 0 {
					t.Fatalf("no event is %v among %v", kind, events[peer])
				}
				return events[peer][i]
			}

			if guest.Progress() != 0 {
				t.Errorf("progress is %v before the start", guest.Progress())
			}
			must(run(60))
			shots = 3
			var far field.Order
			far.Stops.Append(field.Stop{})
			must(errors.Join(session.Send(guest, field.Order{}), session.Send(guest, far), session.SendAsHost(host, field.Order{})))
			must(run(60))
			// One sample may stand for several ticks, so the world says how many shots there were.
			if fired := int(w.Heard().Shots); fired < 3 || bells != [2]int{fired, fired} || w.Heard().Orders != 2 {
				t.Errorf("%d shots rang %v bells, and %d of 2 orders ran", fired, bells, w.Heard().Orders)
			}
			if e := find(1, session.Rejected); e.Command != far.CommandID() || !strings.HasSuffix(e.Reason, "Order: too far") {
				t.Errorf("the rejection is %+v", e)
			}
			if guest.State() != session.Running || guest.Progress() != 1 || host.Stats().RoundTrip < 80*time.Millisecond {
				t.Errorf("the guest is %v at %v, and the host has %+v", guest.State(), guest.Progress(), host.Stats())
			}

			link.Partition()
			if err := run(60 * 60); !errors.Is(err, session.ErrLost) || guest.State() != session.Ended {
				t.Errorf("a cut link left the guest %v with %v", guest.State(), err)
			}
			must(host.Update(net.Now().Add(time.Minute)))
			events[0] = slices.AppendSeq(events[0], host.Events())
			find(0, session.Connected)
			find(0, session.Disconnected)
		})
	}
}

func TestAClientOfTheOtherModelIsToldSoWithItsWorldUntouched(t *testing.T) {
	config := session.Config{Dedicated: true, Spectate: true, Spectators: 1}
	for mode, other := range map[string]string{"lockstep": "state", "state": "lockstep"} {
		net, w := simnet.New(1, simnet.Link{}), field.NewWorld()
		w.SpawnHero(field.DefaultHero())
		before := w.Checksum()
		host, hostErr := install(mode, true, field.NewWorld(), net.Host(), config)
		guest, err := install(other, false, w, net.Dial(), config)
		for i := 0; i < 100 && err == nil && hostErr == nil; i++ {
			net.Advance(time.Second / 60)
			hostErr, err = host.Update(net.Now()), guest.Update(net.Now())
		}
		if !errors.Is(err, session.ErrModel) || !errors.Is(err, session.ErrRefused) || errors.Is(err, session.ErrLost) || hostErr != nil || w.Checksum() != before {
			t.Errorf("joining a %s host gave %v, and the host %v", mode, err, hostErr)
		}
	}
}
