package gallery

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/replay"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

func TestARocketIsDrawnInTheFrameOfTheTriggerExactlyOnce(t *testing.T) {
	triggers, late, worst := 0, 0, float32(0)
	for seed := range *seeds {
		m, r := newMatch(t, seed, distant, 2, replicate.Config{}), rand.New(rand.NewPCG(seed, 1))
		p, other := m.players[0], m.players[1]
		other.input.Hold = true
		var fired, died tally
		listen := func() {
			for e := range session.Effects[Fired](p) {
				if e.Event.By == m.copyOf(p, p.body) {
					note(t, &fired, e)
				}
			}
			for e := range session.Effects[projectiledata.Died](p) {
				if e.Event.Instigator == m.copyOf(p, p.body) {
					note(t, &died, e)
				}
			}
		}
		for range 3 {
			p.input.Move, p.input.Fire = r.Float32()*2-1, true
			rolls := value(p.w.GunRolls(m.copyOf(p, p.body)))
			m.run(1)
			if triggers++; value(p.w.GunRolls(m.copyOf(p, p.body))) == rolls { // pacing has left this frame without a tick
				late++
				m.run(1)
			}
			shots := shotsOf(p.w, p)
			if listen(); len(shots) != 1 || p.NetworkID(shots[0]) != 0 || fired.predicted != died.predicted+1 {
				t.Fatalf("seed %d: the trigger's frame has the shots %v and the events %+v", seed, shots, fired)
			}
			rocket, frames, adopted := shots[0], 0, false
			for ; p.w.Alive(rocket); frames++ {
				before := position(p.w, rocket)
				m.run(1)
				if listen(); !p.w.Alive(rocket) {
					continue
				}
				off := position(p.w, rocket).Sub(before).Distance(ahead.Scale(0.5))
				if frames == 0 && position(p.w, rocket).X >= before.X { // it waits at the end of its first tick for the rest of that tick
					off = max(position(p.w, rocket).Distance(before)-0.5, 0)
				}
				if shots := shotsOf(p.w, p); len(shots) != 1 || off > 0.3 {
					t.Fatalf("seed %d: frame %d has the shots %v, and a step that is %v m off", seed, frames, shots, off)
				}
				if hosts := shotsOf(m.w, p); len(hosts) == 1 && m.copyOf(p, hosts[0]) == rocket {
					adopted = true
				}
				worst = max(worst, off)
			}
			for range 45 + r.IntN(10) {
				m.run(1)
				if listen(); len(shotsOf(p.w, p)) > 0 {
					t.Fatalf("seed %d: the rocket came back", seed)
				}
			}
			if !adopted || frames < 55 || frames > 65 {
				t.Errorf("seed %d: the rocket was drawn for %d frames, and became the host's: %t", seed, frames, adopted)
			}
		}
		for range 60 {
			m.run(1)
			listen()
		}
		if want := [4]int{3, 3, 0, 0}; fired.counts() != want || died.counts() != want {
			t.Errorf("seed %d: predicted, confirmed, cancelled and unforeseen were %v shots and %v ends", seed, fired.counts(), died.counts())
		}
	}
	t.Logf("%d triggers, of which %d fell in a frame without a tick; the worst step of 50 cm was off by %.1f cm", triggers, late, 100*worst)
}

// follow returns the way that the host's next shot takes, and the way that its owner draws.
func (m *match) follow(p *player, frames int) (host, drawn []detmath.Vec3) {
	p.input.Fire = true
	for range frames {
		m.run(1)
		for _, e := range shotsOf(m.w, p) {
			host = append(host, position(m.w, e))
		}
		for _, e := range shotsOf(p.w, p) {
			drawn = append(drawn, position(p.w, e))
		}
	}
	return host, drawn
}

func TestAGrenadeBouncesAheadAsItWillOnTheHost(t *testing.T) {
	m := newMatch(t, 1, steady, 1, replicate.Config{})
	p := m.players[0]
	m.w.Core.SetTransformPosition(m.w.Spawn(BarrierTemplate), ahead.Scale(3))
	m.run(30)
	p.input.Weapon, p.input.Aim = WeaponGrenade, detmath.Vec3{X: 1, Z: -3} // its first bounce comes before the host has spawned it
	host, drawn := m.follow(p, 150)
	if len(drawn) != len(host) || len(host) < 110 || host[30].Z < host[20].Z || host[100].X > host[90].X {
		t.Fatalf("it is drawn in %d frames, and flies for %d ticks", len(drawn), len(host))
	}
	for i := 1; i < len(host); i++ {
		if want := host[i-1].Lerp(host[i], 0.5); drawn[i].Distance(want) > 0.02 {
			t.Fatalf("frame %d has it at %v, want %v", i, drawn[i], want)
		}
	}
}

func TestAShotThatTheHostRefusesIsTakenBack(t *testing.T) {
	m := newMatch(t, 1, steady, 1, replicate.Config{})
	p := m.players[0]
	var fired tally
	m.w.SetGunAmmo(p.body, 0)
	p.input.Fire = true
	drawn := 0
	for range 60 {
		m.run(1)
		for e := range session.Effects[Fired](p) {
			note(t, &fired, e)
			if e.First && !slices.Equal(shotsOf(p.w, p), []ecs.Entity{e.Event.Shot}) {
				t.Errorf("the event names %v, and the shots are %v", e.Event.Shot, shotsOf(p.w, p))
			}
		}
		if drawn += len(shotsOf(p.w, p)); m.w.Len() != 1 {
			t.Fatal("the host spawned something")
		}
	}
	if drawn == 0 || drawn > 20 || p.w.Len() != 1 || fired.counts() != [4]int{1, 0, 1, 0} {
		t.Errorf("it was drawn in %d frames, %d entities are left, and the events were %v", drawn, p.w.Len(), fired.counts())
	}
}

func TestAShotThatTheHostFiresALittleLaterIsTheSameOne(t *testing.T) {
	m := newMatch(t, 1, steady, 1, replicate.Config{})
	p := m.players[0]
	var fired tally
	seen := map[ecs.Entity]bool{}
	m.w.SetGunAmmo(p.body, 1)
	m.run(30)
	p.input.Hold = true
	for frame := range 90 {
		if frame == 4 {
			m.w.SetGunCooldown(p.body, 6)
		}
		m.run(1)
		for e := range session.Effects[Fired](p) {
			note(t, &fired, e)
		}
		for _, e := range shotsOf(p.w, p) {
			seen[e] = true
		}
	}
	if len(seen) != 1 || fired.counts() != [4]int{1, 1, 0, 0} {
		t.Errorf("the shots were %v, and the events %v", seen, fired.counts())
	}
}

func TestEveryShotOfALongBurstHasOneHandle(t *testing.T) {
	for seed := range *seeds {
		link := distant
		if seed%2 == 1 {
			link = simnet.Link{Latency: 5 * time.Millisecond, Loss: 0.05}
		}
		m := newMatch(t, seed, link, 1, replicate.Config{})
		p := m.players[0]
		m.w.SetGunAmmo(p.body, 12)
		m.run(30)
		var fired tally
		seen := map[ecs.Entity]replicate.NetworkID{}
		p.input.Weapon, p.input.Hold = WeaponShotgun, true
		for range 180 {
			m.run(1)
			for _, e := range shotsOf(p.w, p) {
				seen[e] = p.NetworkID(e)
			}
			for e := range session.Effects[Fired](p) {
				note(t, &fired, e)
			}
		}
		for e, id := range seen {
			if id == 0 {
				t.Errorf("seed %d: %v never became the host's", seed, e)
			}
		}
		if len(seen) != 12*Pellets || p.w.Len() != 1 || fired.counts() != [4]int{12, 12, 0, 0} {
			t.Errorf("seed %d: %d pellets were drawn, %d entities are left, and the events were %v", seed, len(seen), p.w.Len(), fired.counts())
		}
	}
}

func TestAShotThatEndsWithinAnUpdateIsToldOnce(t *testing.T) {
	m := newMatch(t, 1, steady, 1, replicate.Config{})
	p := m.players[0]
	var died tally
	p.input.Aim = detmath.Vec3{Z: -1}
	for shot := range 9 {
		m.w.Core.SetTransformPosition(p.body, detmath.Vec3{Z: 0.25 + 0.5*float32(shot/3)})
		for frame := range 61 {
			p.input.Fire = frame == 20
			m.run(1)
			for e := range session.Effects[projectiledata.Died](p) {
				note(t, &died, e)
			}
		}
	}
	if died.counts() != [4]int{9, 9, 0, 0} || p.w.Len() != 1 {
		t.Errorf("the ends were %v, and %d entities are left", died.counts(), p.w.Len())
	}
}

func TestEveryReplayOfAShotSeesWhatItWasAimedAt(t *testing.T) {
	m := newMatch(t, 1, steady, 1, replicate.Config{})
	p := m.players[0]
	for i := range 70 { // more than a replay moves, but farther away, and out of the line of fire
		m.w.Core.SetTransformPosition(m.w.SpawnDummy(DefaultDummy()), detmath.Vec3{X: -100, Z: float32(i)})
	}
	dummy := m.w.SpawnDummy(DefaultDummy())
	m.run(60)
	p.input.Weapon = WeaponRifle
	for _, c := range []struct {
		miss float32
		want int
	}{{0.49, 4}, {-0.49, 4}, {0.51, 0}, {-0.51, 0}} {
		var tagged tally
		for frame := range 4 * 31 {
			p.input.Aim.Y, p.input.Fire = position(p.w, m.copyOf(p, dummy)).Y+c.miss, frame%31 == 0
			m.run(1)
			for e := range session.Effects[Tagged](p) {
				if e.Status == session.Predicted {
					note(t, &tagged, e)
				}
			}
		}
		if tagged.predicted != c.want {
			t.Errorf("4 shots that are %v m off were predicted to hit %d times", c.miss, tagged.predicted)
		}
	}
}

func TestOthersShotsAreNeitherLaunchedNorPredicted(t *testing.T) {
	m := newMatch(t, 1, steady, 2, replicate.Config{})
	p, other := m.players[0], m.players[1]
	var fired, died tally
	other.input.Fire = true
	drawn := 0
	for range 120 {
		m.run(1)
		drawn += len(shotsOf(p.w, other))
		for e := range session.Effects[Fired](p) {
			note(t, &fired, e)
		}
		for e := range session.Effects[projectiledata.Died](p) {
			note(t, &died, e)
		}
	}
	if want := [4]int{0, 0, 0, 1}; fired.counts() != want || died.counts() != want || drawn < 55 || drawn > 62 {
		t.Errorf("it was drawn in %d frames, with the events %v and %v", drawn, fired.counts(), died.counts())
	}
}

func TestASpawnThatChangesHandsOrOutlivesTheMatchIsLeftAsTheHostHasIt(t *testing.T) {
	m := newMatch(t, 1, steady, 1, replicate.Config{})
	p := m.players[0]
	p.input.Fire = true
	m.run(20)
	rocket, hosts := shotsOf(p.w, p)[0], shotsOf(m.w, p)[0]
	m.w.SetOwnerSeat(hosts, 7)
	m.run(20)
	if m.copyOf(p, hosts) != rocket || p.w.HasLuck(rocket) || position(p.w, rocket).X >= position(m.w, hosts).X {
		t.Errorf("%v is now %v, at %v", rocket, m.copyOf(p, hosts), position(p.w, rocket))
	}
	var fired tally
	m.must(m.host.End())
	p.input.Fire = true
	for range 30 {
		m.run(1)
		for e := range session.Effects[Fired](p) {
			note(t, &fired, e)
		}
	}
	if p.State() != session.Ended || p.w.Len() != m.w.Len() || fired.counts() != [4]int{1, 0, 1, 0} {
		t.Errorf("the client is %v with %d of %d entities, and the events were %v", p.State(), p.w.Len(), m.w.Len(), fired.counts())
	}
}

func TestWhateverHappensEachEffectIsSettledAndNoSpawnIsLeft(t *testing.T) {
	for seed := range *seeds {
		awful := simnet.Link{Latency: 50 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.2, Duplicate: 0.1, Reorder: 0.2}
		m, r := newMatch(t, seed, steady, 1, replicate.Config{BytesPerSecond: []int{0, 1500}[seed%2]}), rand.New(rand.NewPCG(seed, 2))
		p, saved := m.players[0], Bind(m.w.Clone())
		m.w.Core.SetTransformPosition(m.w.SpawnDummy(DefaultDummy()), detmath.Vec3{X: 9, Z: 2})
		m.net.SetLink(awful)
		var fired, died tally
		hostFired := 0
		for frame := range 600 {
			switch chance := r.IntN(60); {
			case frame >= 360:
				m.net.SetLink(steady)
				m.must(m.host.SetPaused(false))
				p.link.Heal()
				p.input.Hold = false
			case chance < 6:
				p.input = Input{Move: r.Float32() - 0.5, Aim: ahead, Weapon: Weapon(r.IntN(4)), Hold: r.IntN(3) == 0, Fire: true}
			case chance < 8:
				m.w.SetGun(p.body, Gun{Ammo: r.Int32N(9), Cooldown: r.Int32N(12)})
			case chance < 10 && len(shotsOf(m.w, p)) > 0:
				m.w.Despawn(shotsOf(m.w, p)[0])
			case chance == 10:
				p.link.Partition()
			case chance == 11:
				m.must(m.host.SetPaused(true))
			case chance == 12 && frame%5 == 0:
				m.w.CopyFrom(saved)
			case chance > 50:
				m.must(m.host.SetPaused(false))
				p.link.Heal()
			}
			m.run(1)
			for range session.Effects[Fired](m.host) {
				hostFired++
			}
			for e := range session.Effects[Fired](p) {
				note(t, &fired, e)
			}
			for e := range session.Effects[projectiledata.Died](p) {
				note(t, &died, e)
			}
		}
		m.must(p.w.Dynamic().Verify())
		if p.w.Len() != m.w.Len() || fired.confirmed+fired.unforeseen != hostFired ||
			fired.predicted != fired.confirmed+fired.cancelled || died.predicted != died.confirmed+died.cancelled {
			t.Errorf("seed %d: %d of %d entities are left, and %d shots gave %v and %v", seed, p.w.Len(), m.w.Len(), hostFired, fired.counts(), died.counts())
		}
	}
}

func TestPredictedSystemsDrawWhatTheHostWill(t *testing.T) {
	type draws struct {
		rolls         uint32
		gunner, shots Luck
	}
	read := func(w *World, p *player, gunner ecs.Entity) draws {
		d := draws{rolls: value(w.GunRolls(gunner)), gunner: Luck{Sum: value(w.LuckSum(gunner))}}
		var sums []float32
		for _, e := range shotsOf(w, p) {
			luck := value(w.Luck(e))
			sums, d.shots.Starts = append(sums, luck.Sum), d.shots.Starts+luck.Starts
		}
		if slices.Sort(sums); len(slices.Compact(sums)) != len(shotsOf(w, p)) {
			t.Fatalf("pellets drew the same numbers: %v", sums)
		}
		for _, sum := range slices.Compact(sums) {
			d.shots.Sum += sum
		}
		return d
	}
	var recording bytes.Buffer
	m := newMatch(t, 1, steady, 2, replicate.Config{Config: session.Config{Replay: &recording}})
	var host, predicted [2][]draws
	for frame := range 120 {
		for _, p := range m.players {
			p.input.Weapon, p.input.Fire = WeaponShotgun, frame == 5 || frame == 30
		}
		m.run(1)
		for i, p := range m.players {
			host[i], predicted[i] = append(host[i], read(m.w, p, p.body)), append(predicted[i], read(p.w, p, m.copyOf(p, p.body)))
		}
	}
	for i := range m.players {
		lead := slices.Index(host[i], predicted[i][0])
		if lead < 4 || !slices.Equal(host[i][lead:], predicted[i][:120-lead]) || host[0][50] == host[1][50] {
			t.Errorf("player %d predicts\n%v\nand the host has\n%v", i, predicted[i], host[i])
		}
	}
	if m.players[0].w.Seed() != 0 {
		t.Error("a client has the host's seed")
	}

	m.must(m.host.Close())
	recorded, err := record.OpenReplay(bytes.NewReader(recording.Bytes()), int64(recording.Len()))
	m.must(err)
	m.must(replay.Verify(recorded, NewSchedule(NewWorld(), Rules{}), ""))
}

func TestAResourceLastsUntilItsSourcesChange(t *testing.T) {
	m := newMatch(t, 1, steady, 1, replicate.Config{})
	p := m.players[0]
	p.input.Hold = true
	post := m.w.SpawnMark(Mark{Post: Post{Height: 3}})
	for _, height := range []int32{3, 5} {
		m.w.SetPostHeight(post, height)
		m.run(40)
		before := *p.w.Survey()
		if m.run(40); *p.w.Survey() != before || before.Height != height {
			t.Errorf("the survey of a post of %d went from %+v to %+v", height, before, *p.w.Survey())
		}
	}
}

func TestSteadyFireDoesNotAllocate(t *testing.T) {
	m := newMatch(t, 1, steady, 1, replicate.Config{})
	m.w.SpawnDummy(DefaultDummy())
	m.w.SetGunAmmo(m.players[0].body, 1e6)
	m.players[0].input.Hold = true
	m.run(1200)
	if n := alloctest.Steady(func() { m.run(300) }); n != 0 {
		t.Errorf("300 frames make %v allocations", n)
	}
}

func TestTheSameSystemsRunUnderLockstepAndRollback(t *testing.T) {
	for _, c := range []lockstep.Config{{InputDelay: 10}, {Rollback: 12}} {
		net, worlds := simnet.New(1, distant), [2]*World{newWorld(), newWorld()}
		for seat := range uint8(2) {
			gunner := DefaultGunner()
			gunner.Owner.Seat, gunner.Transform.Position.Z = seat, 2
			worlds[0].SpawnGunner(gunner)
		}
		c.Players, c.EndTick = 2, 90
		c.Input = session.Sample(func(seat ecs.Seat, tick uint64) Input {
			return Input{Aim: ahead, Weapon: Weapon(tick / 7 % 3), Hold: tick/9%2 == uint64(seat)}
		})
		host, err := lockstep.Host(NewSchedule(worlds[0], Rules{}), net.Host(), c)
		guest, guestErr := lockstep.Join(NewSchedule(worlds[1], Rules{}), net.Dial(), c)
		for frames := 0; err == nil && guestErr == nil && frames < 600 && guest.State() != session.Ended; frames++ {
			net.Advance(frameTime)
			err, guestErr = host.Update(net.Now()), guest.Update(net.Now())
		}
		if err != nil || guestErr != nil || worlds[0].Checksum() != worlds[1].Checksum() || worlds[1].Len() < 10 {
			t.Errorf("with a rollback of %d, the guest has %d entities of %d: %v, %v", c.Rollback, worlds[1].Len(), worlds[0].Len(), err, guestErr)
		}
	}
}
