package game

import (
	"errors"
	"os"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// pump runs both for four seconds, and returns the sides whose fall the guest was told of.
func pump(t *testing.T, host, guest session.Session) (fallen []Team) {
	for frame := range int64(4 * 32) {
		now := time.Unix(0, frame*int64(time.Second/32))
		must(t, errors.Join(host.Update(now), guest.Update(now)))
		for e := range session.Effects[Fell](guest) {
			if e.Status == session.Confirmed {
				fallen = append(fallen, e.Event.Side)
			}
		}
	}
	return fallen
}

func TestRollback(t *testing.T) {
	a, hostSchedule := setUp(t)
	b, guestSchedule := empty(t)
	config := lockstep.Config{Config: session.Config{Players: 2, Input: session.Sample(input)}, Rollback: 4, EndTick: end}
	hostEnd, guestEnd := transport.NewPair()
	host, err := lockstep.Host(hostSchedule, hostEnd, config)
	must(t, err)
	guest, err := lockstep.Join(guestSchedule, guestEnd, config)
	must(t, err)
	must(t, session.Send(guest, Build{Tile: 2}))
	want(t, "[Blue]", pump(t, host, guest))
	want(t, "12 {6 0 0} [0 0 7 0] true", b.Tick(), value(b.Core.TransformPosition(hero)), b.Tiles(), a.Checksum() == b.Checksum())
}

const demo = "stored/match.demo"

func recordDemo(t *testing.T) {
	file, err := os.Create(demo)
	must(t, err)
	a, hostSchedule := setUp(t)
	a.Tiles()[2] = 42
	_, guestSchedule := empty(t)
	config := replicate.Config{Config: session.Config{Dedicated: true, Input: session.Sample(input)}}
	hostEnd, guestEnd := transport.NewPair()
	host, err := replicate.Host(hostSchedule, hostEnd, config)
	must(t, err)
	config.Replay = file
	guest, err := replicate.Join(guestSchedule, guestEnd, config)
	must(t, err)
	pump(t, host, guest)
	must(t, errors.Join(guest.Close(), file.Close()))
}

func TestTheDemoPlays(t *testing.T) {
	d, err := record.OpenDemoFile(demo)
	must(t, err)
	defer d.Close()
	w, _ := empty(t)
	player, err := replicate.NewPlayer(d, w.World)
	if d.Header().Fingerprint != w.Schema().Fingerprint { // a built-in module has grown
		want(t, "true", errors.Is(err, ecs.ErrSchema))
		return
	}
	must(t, err)
	var fallen []Team
	for frame := int64(0); player.State() != session.Ended; frame++ {
		must(t, player.Update(time.Unix(0, frame*int64(time.Second/32))))
		for e := range session.Effects[Fell](player) {
			fallen = append(fallen, e.Event.Side)
		}
	}
	want(t, "[Blue] -2 [0 0 42 0]", fallen, w.Tally().LastHealth, w.Tiles())
}

func TestStateSync(t *testing.T) {
	a, hostSchedule := setUp(t)
	a.SetPilotSeat(hero, 1)
	a.SetHealth(hero, Health{Current: 42, Side: TeamBlue})
	a.Core.SetTransformPosition(hero, value(a.Core.TransformPosition(tank)).Scale(-0.101))
	b, guestSchedule := empty(t)
	config := replicate.Config{Config: session.Config{Dedicated: true, Input: session.Sample(input)}}
	hostEnd, guestEnd := transport.NewPair()
	host, err := replicate.Host(hostSchedule, hostEnd, config)
	must(t, err)
	guest, err := replicate.Join(guestSchedule, guestEnd, config)
	must(t, err)
	want(t, "[Blue]", pump(t, host, guest))

	// The hero is nobody's, so the guest lacks its side, and has its place to 1/16.
	e, _ := guest.Entity(host.NetworkID(hero))
	want(t, "{-1 -2 0} 42 Red", value(b.Core.TransformPosition(e)), value(b.HealthCurrent(e)), value(b.HealthSide(e)))
	want(t, "true -2", value(b.Route(e)) == value(a.Route(hero)), b.Tally().LastHealth)
}
