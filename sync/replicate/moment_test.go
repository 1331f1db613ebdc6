package replicate

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	records "github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/replay"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// distant has a round trip of 120 ms.
var distant = simnet.Link{Latency: 60 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}

// strafe is where a target is after a tick. It moves at 8 m/s, and turns every 14 ticks.
func strafe(tick uint64) float32 { return float32(math.Abs(float64(tick%28)-14)) * 8 / 60 }

// strafingRules move every pilot by strafe, and sum up the moments so that checksums cover them.
type strafingRules struct {
	field.Rules
	judge func(tick uint64, input field.Input, m ecs.Moment, standIn bool)
}

func (r strafingRules) Drive(s field.DriveSystem) {
	for row := range s.Rows() {
		at := row.TransformPosition()
		at.X = strafe(s.Tick() + 1)
		row.SetTransformPosition(at)
	}
	for seat, input := range s.Inputs() {
		s.Heard().Orders += uint32(s.Moment(seat).Lag() * 256)
		if r.judge != nil {
			r.judge(s.Tick(), input, s.Moment(seat), s.StandIn(seat))
		}
	}
}

func TestATargetIsRewoundToWhereItWasDrawn(t *testing.T) {
	for _, frames := range []int{1, 2} { // a client at 60 and at 30 frames a second
		var misses []float64
		var recording bytes.Buffer
		rules := strafingRules{judge: func(tick uint64, input field.Input, m ecs.Moment, _ bool) {
			from, to := strafe(tick+1-uint64(m.From)), strafe(tick+1-uint64(m.To))
			if !input.Fire {
				return
			}
			misses = append(misses, math.Abs(float64(from+(to-from)*m.Blend()-input.Move.X)))
			if shown := float32(tick+1) - m.Lag(); math.Abs(float64(shown-input.Move.Y)) > 0.01 {
				misses[len(misses)-1] = 1
			}
		}}
		m := newMatchOf(t, rules, 1, distant, Config{Config: session.Config{Replay: &recording}})
		p, target := m.join(Config{}), m.spawn(field.HeroTemplate, 0, 0)
		m.w.SetPilotSeat(target, 3)
		m.run(120)
		for frame := range 1800 {
			p.input.Move.X, p.input.Move.Y, p.input.Fire = position(p.w, m.copyOf(p, target)).X, float32(p.Moment()), true
			p.frozen = frame%frames != 0
			m.run(1)
		}
		slices.Sort(misses)
		median, most := misses[len(misses)/2], misses[len(misses)*99/100]
		t.Logf("of %d inputs, the median is off by %.1f mm, and 99%% by at most %.1f mm", len(misses), 1000*median, 1000*most)
		if len(misses) < 1700 || median > 0.005 || most > 0.1 {
			t.Error("that is too far")
		}

		m.must(m.host.Close())
		recorded, err := records.OpenReplay(bytes.NewReader(recording.Bytes()), int64(recording.Len()))
		m.must(err)
		m.must(replay.Verify(recorded, field.NewSchedule(field.NewWorld(), strafingRules{}), ""))
	}
}

func TestAClaimedMomentIsClamped(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		name        string
		rewind      time.Duration
		claim       func(shown moment) moment
		least, most float32
	}{
		// The round trip is 7 ticks with its waits, the delay 7, the slack 3, and an input waits up to 4.
		{"ancient", 0, func(moment) moment { return moment{} }, 16, 22},
		{"future", 0, func(moment) moment { return moment{from: maxCounter} }, 1, 5},
		{"wide", 0, func(m moment) moment { return moment{m.from - 40, 80, 128} }, 14, 22},
		{"wild", 0, func(m moment) moment {
			return moment{m.from - 30 + r.Uint64N(60), uint16(r.IntN(20)), uint8(r.Uint32())}
		}, 1, 22},
		{"beyond the most", 100 * time.Millisecond, func(m moment) moment { return m }, 6, 6},
		{"without rewinding", -1, func(m moment) moment { return m }, 0, 0},
	} {
		judged, last := 0, float32(0)
		rules := strafingRules{judge: func(tick uint64, input field.Input, m ecs.Moment, _ bool) {
			at := float32(tick+1) - m.Lag()
			if at < last || input.Fire && (m.Lag() < c.least || m.Lag() > c.most || m.From-m.To > 12 || m.To == 0 && c.most > 0) {
				t.Fatalf("%s: tick %d has the moment %v, after one at %v", c.name, tick, m, last)
			}
			if last = at; input.Fire {
				judged++
			}
		}}
		m := newMatchOf(t, rules, 1, steady, Config{MaxRewind: c.rewind})
		p := m.join(Config{})
		m.run(120)
		p.input.Fire = true
		m.each = func() { p.client.playback.shown = c.claim(p.client.playback.shown) }
		if m.run(120); judged < 100 {
			t.Errorf("%s: only %d inputs ran", c.name, judged)
		}
	}
}

func TestAStandInHasTheMomentOfTheAimThatItRepeats(t *testing.T) {
	standIns, aimed := 0, float32(0)
	m := newMatchOf(t, strafingRules{judge: func(tick uint64, input field.Input, m ecs.Moment, standIn bool) {
		at := float32(tick+1) - m.Lag()
		if standIn && input.Fire {
			if standIns++; at != aimed {
				t.Errorf("a stand-in is at %v, and its aim was taken at %v", at, aimed)
			}
		}
		aimed = at
	}}, 1, steady, Config{})
	p := m.join(Config{})
	m.run(60)
	p.input.Fire = true
	m.run(30)
	p.tap.mute = true
	if m.run(12); standIns == 0 {
		t.Error("there was no stand-in")
	}
}

func TestInputsAndTheirMomentsReadBack(t *testing.T) {
	r, before := rand.New(rand.NewPCG(1, 2)), input{}
	for range 5000 {
		in := input{[]byte{byte(r.IntN(2))}, moment{1000 + r.Uint64N(40), uint16(r.IntN(4)), uint8(r.Uint32())}}
		reader := blit.NewReader(appendInput(nil, before, in))
		if got := readInput(&reader, before); reader.Finish() != nil || got.moment != in.moment || !bytes.Equal(got.wire, in.wire) {
			t.Fatalf("after %v, %v reads back as %v: %v", before, in, got, reader.Err())
		}
		before = in
	}
	if b := appendInput(nil, input{[]byte{1}, moment{9, 3, 200}}, input{[]byte{1}, moment{12, 3, 33}}); len(b) != 1 {
		t.Errorf("the same input a tick later takes %d bytes", len(b))
	}
}

func TestAMomentDoesNotGoBackWhenItsPlayerReconnects(t *testing.T) {
	judged, last := 0, float32(0)
	m := newMatchOf(t, strafingRules{judge: func(tick uint64, _ field.Input, m ecs.Moment, _ bool) {
		at := float32(tick+1) - m.Lag()
		if at < last {
			t.Errorf("tick %d has a moment at %v, after one at %v", tick, at, last)
		}
		judged, last = judged+1, at
	}}, 1, simnet.Link{}, Config{InterpolationDelay: 400 * time.Millisecond})
	old := m.join(Config{})
	m.run(60)
	old.frozen, judged = true, 0
	m.join(Config{Config: session.Config{Token: old.Token()}, InterpolationDelay: 400 * time.Millisecond})
	if m.run(60); judged < 50 {
		t.Errorf("only %d inputs ran", judged)
	}
}
