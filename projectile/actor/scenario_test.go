package actor_test

import (
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/projectile/actor"
	"github.com/ecsgen/ecsgen/projectile/actor/internal/hangar"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

var seeds = flag.Uint64("seeds", 8, "how many scenarios to play under each network model")

// seedsOf adds those in which a client's link fails just as it first shows the match, which is rare.
func seedsOf(model string) []uint64 {
	all := map[string][]uint64{"delay": {640}, "rollback": {439, 606}, "state": {839, 873}}[model]
	for seed := range *seeds {
		all = append(all, seed)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// TestNoPulseCommandEventOrSeatIsLostAndNothingLeaks tries the whole stack, from simnet up to the actors'
// hooks. Each seed plays a match, saves it, and resumes it in new worlds with the players in another order.
func TestNoPulseCommandEventOrSeatIsLostAndNothingLeaks(t *testing.T) {
	desyncDir := t.TempDir()
	for _, model := range []string{"delay", "rollback", "state"} {
		for _, seed := range seedsOf(model) {
			t.Run(fmt.Sprintf("%s/%04d", model, seed), func(t *testing.T) {
				s := &scenario{t: t, model: model, random: rand.New(rand.NewPCG(seed, 12)), desyncDir: desyncDir}
				s.dedicated = s.random.IntN(3) == 0
				for range seatCount {
					s.players = append(s.players, &player{seat: session.NoSeat})
				}
				save := s.playMatch(nil)
				s.random.Shuffle(seatCount, func(i, j int) { s.players[i], s.players[j] = s.players[j], s.players[i] })
				s.playMatch(save)
			})
		}
	}
}

const (
	seatCount       = 4
	longestRollback = 8
	// playTicks is how long the players act in each match, and patience for how many frames anything may be awaited.
	playTicks, patience = 120, 1200
	// linkTimeout is how long a connection outlives a partition.
	linkTimeout = 2 * time.Second
)

type scenario struct {
	t         *testing.T
	model     string
	dedicated bool
	desyncDir string
	random    *rand.Rand
	// players are in order of arrival. The first hosts, unless the host is dedicated.
	players     []*player
	connections []*connection
	spawns      []*spawn

	// The rest is of the present match.
	net    *simnet.Network
	frame  int
	host   *player
	peers  []*player
	acting bool
	// firstSecondEnded is the frame in which the host had confirmed a second of ticks, or 0.
	firstSecondEnded int
}

// A player keeps its seat and token through both matches.
type player struct {
	seat  ecs.Seat
	token session.Token

	// The rest is of the present match. connection is nil while it has no session that is updated.
	*viewer
	connection *connection
	path       simnet.Link
	paused     bool
	// These are frames: when it first dials, first shows the match, and dials again, and when its link is normal again.
	arrives, caughtUp, returns, recovers int
}

// log tells the story of a scenario under -v.
func (s *scenario) log(format string, args ...any) {
	if testing.Verbose() {
		s.t.Logf("frame %d: %s", s.frame, fmt.Sprintf(format, args...))
	}
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// playMatch starts from a save, or afresh, and returns the save of its end.
func (s *scenario) playMatch(save []byte) []byte {
	s.begin(save)
	s.await("the start", func() error { return s.stateOf(s.host, session.Running) })
	s.act()
	s.await("the match to settle", s.compare)
	check(s.t, s.host.session.End())
	s.await("the end", func() (err error) {
		for _, p := range s.peers {
			err = errors.Join(err, s.stateOf(p, session.Ended))
		}
		return err
	})
	check(s.t, s.compare())
	s.checkEnd()
	for _, p := range s.peers {
		check(s.t, p.session.Close())
	}
	for _, c := range s.connections {
		c.final = true
	}
	s.spawns = slices.DeleteFunc(s.spawns, func(a *spawn) bool { return !a.lasts() })
	for _, a := range s.spawns {
		a.frame = 0
	}
	return s.host.world.AppendSnapshot(nil)
}

func (s *scenario) begin(save []byte) {
	r := s.random
	s.net, s.frame, s.peers = simnet.New(r.Uint64(), simnet.Link{}), 0, slices.Clone(s.players)
	s.net.Timeout, s.firstSecondEnded = linkTimeout, 0
	if s.dedicated {
		s.peers = slices.Insert(s.peers, 0, &player{seat: session.NoSeat})
	}
	for i, p := range s.peers {
		*p = player{seat: p.seat, token: p.token, viewer: newViewer(s.t), path: s.randomPath(), arrives: 1 + 8*i}
	}
	s.host, s.peers[0].arrives = s.peers[0], 0
	s.players[seatCount-1].arrives = 50 + r.IntN(110)
	if save != nil {
		check(s.t, s.host.world.Load(save))
	} else {
		furnish(s.host.world)
	}
	s.connect(s.host)
}

func (s *scenario) randomPath() simnet.Link {
	r := s.random
	latency := pick[time.Duration](r, 2, 30, 60) * time.Millisecond
	link := simnet.Link{
		Latency: latency, Jitter: latency / 2, Loss: pick(r, 0, 0.05, 0.2), Duplicate: 0.03, Reorder: 0.03,
		Bandwidth: pick(r, 0, 0, 32_000, 64_000),
	}
	// With more loss, a stream's round trip is longer than the stall limit, and its player never gets a turn.
	link.Stream = link.Loss < 0.1 && r.IntN(3) == 0
	return link
}

// connect gives a player a new session on the world that it has.
func (s *scenario) connect(p *player) {
	c := &connection{player: p, number: uint8(len(s.connections))}
	s.connections, p.connection, p.paused = append(s.connections, c), c, false
	common := session.Config{Players: seatCount - 1, MaxPlayers: seatCount, Dedicated: s.dedicated, Token: p.token, Input: session.Sample(c.sample)}
	link := s.net.Host()
	if p != s.host {
		p.link = s.net.Dial()
		p.link.SetLink(p.path, p.path)
		link = tap{p.link, p.viewer}
		s.log("connection %d dials over %+v", c.number, p.path)
	}
	var err error
	if s.model == "state" {
		install := replicate.Join
		if p == s.host {
			install = replicate.Host
		}
		p.session, err = install(p.schedule, link, s.stateConfig(common))
	} else {
		install := lockstep.Join
		if p == s.host {
			install = lockstep.Host
		}
		p.session, err = install(p.schedule, link, s.lockstepConfig(common))
	}
	check(s.t, err)
	p.SetSession(p.session)
}

func (s *scenario) stateConfig(common session.Config) replicate.Config {
	allowed := func(_ ecs.Seat, p vec) bool { return p.Y != forbiddenY }
	return replicate.Config{
		Config: common, BytesPerSecond: pick(s.random, 0, 1280, 6000), ViewRadius: 30, VisiblePlace: allowed,
		Visible: func(seat ecs.Seat, e ecs.Entity) bool {
			position, _ := s.host.world.Core.TransformPosition(e)
			return allowed(seat, position)
		},
	}
}

func (s *scenario) lockstepConfig(common session.Config) lockstep.Config {
	c := lockstep.Config{Config: common, History: 2, ChecksumInterval: pick(s.random, 1, 7, 7), DesyncDir: s.desyncDir}
	c.InputDelay, c.StallLimit = pick(s.random, 0, 8), pick(s.random, 0, time.Second/2, time.Second/2)
	if s.model == "rollback" {
		c.InputDelay, c.Rollback = pick(s.random, 0, 2), pick(s.random, 4, longestRollback)
	}
	return c
}

// act has the players play while the network misbehaves. One client loses its connection, and the host pauses once.
func (s *scenario) act() {
	r := s.random
	cutAt, pauseAt, pauseFor := r.IntN(playTicks), r.IntN(playTicks-40), 1+r.IntN(39)
	for i, end := 0, s.host.world.Tick()+playTicks; s.host.world.Tick() < end || i < playTicks; i++ {
		if i > 2*patience {
			s.t.Fatalf("frame %d: the match is stuck at tick %d", s.frame, s.host.world.Tick())
		}
		s.acting = i < 3*playTicks // or else presses and commands would pile up without end in a match that crawls
		if i == pauseAt || i == pauseAt+pauseFor {
			check(s.t, s.host.session.SetPaused(i == pauseAt))
		}
		if s.acting && r.IntN(12) == 0 {
			s.spawn(pick(r, spawnKinds...))
		}
		if i >= cutAt && s.cut(pick(r, s.peers[1:]...)) {
			cutAt = math.MaxInt
		}
		for _, p := range s.peers[1:] {
			s.disturb(p)
		}
		s.step()
	}
	s.acting = false
}

// disturb now and then gives a link a spike of delay, or an outage that the connection survives.
func (s *scenario) disturb(p *player) {
	if p.connection == nil || p.connection.cutAt != 0 || s.frame <= p.recovers {
		return
	}
	switch s.random.IntN(300) {
	case 0, 1:
		slow := p.path
		slow.Latency += time.Duration(100+s.random.IntN(200)) * time.Millisecond
		p.link.SetLink(slow, slow)
		p.recovers = s.frame + 5 + s.random.IntN(25)
	case 2:
		p.link.Partition()
		p.recovers = s.frame + 5 + s.random.IntN(90)
	}
}

// cut ends the connection of a client that has a seat. It either waits for ErrLost, or gives up by itself.
func (s *scenario) cut(p *player) bool {
	if p.connection == nil || p.session.Token() == (session.Token{}) || p.session.State() == session.Connecting {
		return false
	}
	s.log("%v is cut off", p.seat)
	p.connection.cutAt, p.recovers = s.frame, 0
	p.link.Partition()
	if s.random.IntN(2) == 0 {
		p.link.Vanish()
		p.connection, p.returns = nil, s.frame+1+s.random.IntN(200)
	}
	return true
}

func (s *scenario) spawn(kind spawnKind) {
	a, err := s.host.SpawnDeferred(kind.class, at(kind.from))
	check(s.t, err)
	if c, ok := gameplay.Find[*actor.Component](a); ok {
		towards(kind.to)(c)
	}
	check(s.t, a.Finish())
	s.spawns = append(s.spawns, &spawn{spawnKind: kind, id: a.ID(), frame: s.frame})
}

// step runs one frame on every peer.
func (s *scenario) step() {
	s.frame++
	s.net.Advance(frameTime)
	for _, p := range s.peers {
		if s.frame == p.arrives || s.frame == p.returns {
			s.connect(p)
		}
		if s.frame == p.recovers {
			p.link.Heal()
			p.link.SetLink(p.path, p.path)
		}
		if p.connection != nil {
			s.update(p)
		}
	}
	if s.firstSecondEnded == 0 && s.host.world.Tick() > uint64(s.host.world.TickRate())+longestRollback {
		s.firstSecondEnded = s.frame
	}
	for _, a := range s.spawns {
		if a.ended == 0 && !a.lasts() && s.host.stories[a.id] == a.story {
			a.ended = s.frame
		}
	}
}

func (s *scenario) update(p *player) {
	c := p.connection
	playing := p.session.State() == session.Running && p.seat != session.NoSeat
	c.jump = s.acting && playing && !p.paused && s.random.IntN(10) == 0
	if s.acting && playing && s.random.IntN(20) == 0 {
		s.say(c)
	}
	err := p.session.Update(s.net.Now())
	if errors.Is(err, session.ErrLost) && c.cutAt != 0 {
		p.connection, p.returns = nil, s.frame+1+s.random.IntN(30)
		return
	}
	if err := errors.Join(err, p.Update(frameTime)); err != nil {
		s.t.Fatalf("frame %d, %v: %v", s.frame, p.seat, err)
	}
	s.watch(p)
}

// say sends a command. One in twelve is longer than a frame's quota, and some of those than a message.
func (s *scenario) say(c *connection) {
	say, size := hangar.Say{Connection: c.number}, s.random.IntN(40)
	if s.random.IntN(12) == 0 {
		size = pick(s.random, 2100, 5000, say.Text.Cap())
	}
	for range size {
		say.Text.Append(uint8(s.random.Uint32()))
	}
	err := session.Send(c.player.session, say)
	if errors.Is(err, session.ErrBusy) {
		return
	}
	check(s.t, err)
	c.digests = append(c.digests, crc32.Update(c.digestAfter(len(c.digests)), crc32.IEEETable, say.Text.Slice()))
}

// await runs frames until there is no complaint.
func (s *scenario) await(what string, complaint func() error) {
	for deadline := s.frame + patience; complaint() != nil; {
		if s.frame >= deadline {
			s.t.Fatalf("frame %d: still waiting for %s: %v", s.frame, what, complaint())
		}
		for range 10 {
			s.step()
		}
	}
}

func (*scenario) stateOf(p *player, want session.State) error {
	switch {
	case p.connection == nil || p.connection.cutAt != 0:
		return fmt.Errorf("%v is not connected", p.seat)
	case p.session.State() < want || p.session.FastForwarding():
		return fmt.Errorf("%v is %v at %v", p.seat, p.session.State(), p.session.Progress())
	}
	return nil
}
