package actor_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/projectile/actor/internal/hangar"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
)

// This file has what the scenario should lead to, and compares that with the peers.

// Under state sync no client may learn of what is at these places: one is out of range, and the game's rule hides the other.
const farY, forbiddenY = 912.345, 12.345

func secretOf(seat ecs.Seat) uint64 { return 0x5ec2e7_5ec2e7_00 + uint64(seat) }

// furnish gives each seat a viewpoint at the origin, and the missiles something to hit.
func furnish(w *hangar.World) {
	for seat := range ecs.Seat(seatCount) {
		w.SetPilot(w.Spawn(hangar.CockpitTemplate), hangar.Pilot{Seat: uint8(seat), Code: secretOf(seat)})
	}
	for _, y := range []float32{0, farY, forbiddenY} {
		w.Core.SetTransformPosition(w.Spawn(hangar.DrumTemplate), vec{X: 5, Y: y})
	}
}

// A spawnKind is an actor and its hooks: all of them, and those on a state-sync client.
type spawnKind struct {
	class       string
	from, to    vec
	story, seen string
}

const (
	misses = "begin spawned died Destroyed "
	hits   = "begin spawned hit died Destroyed "
	fades  = "begin Expired "
	stays  = "begin "
)

var spawnKinds = []spawnKind{
	{"Missile", vec{X: 1}, vec{X: 1.1}, misses, misses},
	{"Missile", vec{X: 2}, vec{X: 9}, hits, hits},
	{"Missile", vec{X: -33}, vec{X: -27}, misses, "begin died Destroyed "},
	{"Missile", vec{Y: -27}, vec{Y: -35}, misses, "begin spawned Destroyed "},
	{"Missile", vec{Y: farY}, vec{X: 9, Y: farY}, hits, ""},
	{"Missile", vec{Y: forbiddenY}, vec{X: 9, Y: forbiddenY}, hits, ""},
	{"Flash", vec{X: 3}, vec{}, fades, fades},
	{"Flash", vec{Y: farY}, vec{}, fades, ""},
	{"Flash", vec{Y: forbiddenY}, vec{}, fades, ""},
	{"Statue", vec{X: -3}, vec{}, stays, stays},
	{"Secret", vec{Y: farY}, vec{}, stays, ""},
}

func (k spawnKind) lasts() bool { return k.story == stays }

// A spawn is an actor, with the frames in which the host asked for it and heard its end.
type spawn struct {
	spawnKind
	id           uint64
	frame, ended int
}

// A connection is what a player gave one session. Its inputs and commands carry its number.
type connection struct {
	player *player
	number uint8
	// jump is this frame's press until it is sampled, and jumps counts those that were.
	jump  bool
	jumps int32
	// digests has that of all its commands up to each.
	digests []uint32
	// cutAt is the frame in which its link went dead for good, or 0.
	cutAt int
	// ran and said are how many jumps and commands the host was last seen to have run. final says that no more may.
	ran, said int32
	final     bool
}

func (c *connection) sample(ecs.Seat, uint64) hangar.Input {
	input := hangar.Input{Connection: c.number, Jump: c.jump}
	if c.jump {
		c.jump, c.jumps = false, c.jumps+1
	}
	return input
}

func (c *connection) digestAfter(commands int) uint32 {
	if commands == 0 {
		return 0
	}
	return c.digests[commands-1]
}

// compare checks the host's tally. Only a connection that was cut may have lost anything, and then only the last that it gave.
func (c *connection) compare(tally *hangar.Tally) error {
	jumps, said := tally.Jumps[c.number], tally.Said[c.number]
	changed := jumps != c.ran || said != c.said
	switch missing := jumps < c.jumps || int(said) < len(c.digests); {
	case jumps > c.jumps || int(said) > len(c.digests) || missing && c.cutAt == 0 || changed && c.final:
		return fmt.Errorf("connection %d of %v: %d of %d jumps and %d of %d commands ran", c.number, c.player.seat, jumps, c.jumps, said, len(c.digests))
	case tally.Digest[c.number] != c.digestAfter(int(said)):
		return fmt.Errorf("connection %d: the commands that ran are not the first that it sent, whole and in order", c.number)
	case tally.Seats[c.number]&^(1<<c.player.seat) != 0:
		return fmt.Errorf("connection %d of %v played on the seats %b", c.number, c.player.seat, tally.Seats[c.number])
	}
	c.ran, c.said = jumps, said
	return nil
}

// watch checks a peer after each of its frames.
func (s *scenario) watch(p *player) {
	for e := range p.session.Events() {
		s.log("%v: %v", p.seat, e)
		switch e.Kind {
		case session.Paused, session.Unpaused:
			p.paused = e.Kind == session.Paused
		case session.Left, session.Reassigned, session.Refused, session.Rejected, session.Desynced, session.Unverified:
			s.t.Fatalf("frame %d, %v: %v", s.frame, p.seat, e)
		}
	}
	if p.connection.jump && !p.paused {
		s.t.Fatalf("frame %d: a press of %v was not sampled", s.frame, p.seat)
	}
	if p.caughtUp == 0 && s.stateOf(p, session.Running) == nil {
		p.caughtUp = s.frame
	}
	if seat, ok := p.session.Seat(); ok && seat != p.seat {
		if p.seat != session.NoSeat || slices.ContainsFunc(s.players, func(other *player) bool { return other.seat == seat }) {
			s.t.Fatalf("frame %d: the player of %v got %v", s.frame, p.seat, seat)
		}
		p.seat, p.token = seat, p.session.Token()
	}
	if s.mirrors(p) {
		s.checkView(p)
	}
}

func (s *scenario) mirrors(p *player) bool { return s.model == "state" && p != s.host }

func (s *scenario) checkView(p *player) {
	for e := range p.world.Entities(nil) {
		position, _ := p.world.Core.TransformPosition(e)
		pilot, _ := p.world.Pilot(e)
		if position.Y > 1 || pilot.Code != 0 && pilot.Code != secretOf(p.seat) {
			s.t.Fatalf("frame %d: %v has an entity at %v with %+v", s.frame, p.seat, position, pilot)
		}
	}
}

// compare says what differs from a match in which everything has happened exactly once.
func (s *scenario) compare() error {
	for _, p := range s.peers {
		if err := s.stateOf(p, session.Running); err != nil {
			return err
		}
	}
	if seats := s.host.world.Sync.Seats(); seats.Taken != 1<<seatCount-1 {
		return fmt.Errorf("the seats are %+v", *seats)
	}
	var errs []error
	for _, c := range s.connections {
		errs = append(errs, c.compare(s.host.world.Tally()))
	}
	for _, p := range s.peers {
		heard := 0
		for _, a := range s.spawns {
			story, ok := p.stories[a.id]
			if ok {
				heard++
			}
			if !s.mayHear(p, a, story) {
				errs = append(errs, fmt.Errorf("%v, there from frame %d to %d, heard %q of %+v", p.seat, p.arrives, p.caughtUp, story, *a))
			}
		}
		if heard != len(p.stories) {
			errs = append(errs, fmt.Errorf("%v heard of actors that are not of this match: %v", p.seat, p.stories))
		}
	}
	return errors.Join(errs...)
}

// mayHear demands every hook of an actor that began after a peer had first caught up, whatever its
// outages, and none of one that ended before it came, unless the match had only just begun. Of one in
// between it may miss the first.
func (s *scenario) mayHear(p *player, a *spawn, heard string) bool {
	want := a.story
	if s.mirrors(p) {
		want = a.seen
	}
	switch {
	case a.lasts() || a.frame >= p.caughtUp || p == s.host:
		return heard == want
	case a.ended != 0 && a.ended < p.arrives && s.firstSecondEnded != 0 && s.firstSecondEnded < p.arrives:
		return heard == ""
	}
	rest, begun := strings.CutPrefix(heard, stays)
	return heard == "" || begun && rest != "" && strings.HasSuffix(strings.TrimPrefix(want, stays), rest)
}

// checkEnd checks each client's last world, and under state sync all that it was sent reliably.
func (s *scenario) checkEnd() {
	for _, p := range s.peers[1:] {
		if !s.mirrors(p) {
			equal(s.t, p.world.Checksum(), s.host.world.Checksum())
			continue
		}
		equal(s.t, *p.world.Tally(), hangar.Tally{})
		for _, secret := range [][]byte{bitsOf(farY), bitsOf(forbiddenY), []byte("Secret")} {
			if p.knows(secret) {
				s.t.Errorf("%v knows %q", p.seat, secret)
			}
		}
		for seat := range ecs.Seat(seatCount) {
			equal(s.t, p.knows(binary.LittleEndian.AppendUint64(nil, secretOf(seat))), seat == p.seat)
		}
	}
}
