package character_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/character/internal/yard"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

const frameTime = time.Second / 60

// A mode gives each player a hero, in a lane of its own.
type mode struct{ s *scene }

func (m mode) PlayerJoined(a *gameplay.Actor, p *gameplay.Player) {
	seat, _ := p.Seat()
	at := core.DefaultTransform()
	at.Position = m.s.toWorld(v3{Y: 3 * float32(seat), Z: 1})
	pawn, err := a.Game().Spawn("Hero", at)
	m.s.check(err == nil && p.Possess(pawn) == nil, "no pawn: %v", err)
}

func (mode) PlayerLeft(*gameplay.Actor, *gameplay.Player) {}

func (s *scene) newGame() *gameplay.Game {
	g, err := gameplay.New(s.World.World, gameplay.Config{Mode: "Mode", Classes: gameplay.Classes{
		"Mode": {Components: func() []gameplay.Component { return []gameplay.Component{mode{s}} }},
		"Hero": {Replicated: true, Template: "Hero"},
	}})
	s.check(err == nil, "%v", err)
	return g
}

func TestAPawnWalksWhileItIsPossessed(t *testing.T) {
	s := newScene(t)
	s.floor()
	g := s.newGame()
	play := func(ticks int, move v3) {
		for range ticks {
			var frame ecs.Frame
			ecs.SetInput(&frame, 0, yard.Input{Move: move})
			g.Fill(&frame)
			err := errors.Join(s.schedule.StepFrame(&frame), g.Update(frameTime))
			s.check(err == nil, "%v", err)
		}
	}
	play(20, v3{})
	pawn := g.LocalPlayer().Pawn()
	play(60, east)
	s.near("possessed", pawn.Transform().Position, v3{X: (1 + 2 + 3 + 4 + 5 + 6*55) / 60.0, Z: stands}, 1e-3)
	s.check(g.LocalPlayer().Possess(nil) == nil, "it cannot be let go")
	play(20, east)
	hero{s, pawn.Entity()}.keepsItsBits()
}

// This is a client's replay of eight inputs, in a game that marks positions with a precision of 1/512.
func TestRoundedPositionsSeldomLeadAPredictionAstray(t *testing.T) {
	host, client := newMelee(t, 16), newMelee(t, 16)
	var misses []float32
	for range 60 {
		client.CopyFrom(host.World)
		for _, h := range client.heroes {
			at := h.at().Scale(512).Add(v3{X: 0.5, Y: 0.5, Z: 0.5})
			client.Core.SetTransformPosition(h.e, at.Cell().Vec3().Div(512))
		}
		host.play(8)
		client.play(8)
		for i, h := range host.heroes {
			misses = append(misses, h.at().Distance(client.heroes[i].at()))
		}
	}
	slices.Sort(misses)
	most, worst := misses[len(misses)*99/100], misses[len(misses)-1]
	t.Logf("99%% miss by at most %v m, and the worst by %v m", most, worst)
	host.check(most < 0.004, "1%% miss by %v m or more", most)
}

// Every prediction of an input, in every replay, must be what the host then makes of that input.
func TestAPredictedCharacterGetsNoCorrectionsOnACleanLink(t *testing.T) {
	in3D(t, func(host *scene) {
		client := newScene(host.TB) // it has no level, and gravity along Z
		client.yUp = host.yUp
		host.floor()
		for i := range 5 {
			host.slab(3+float32(i)*0.3, 9, float32(i+1)*0.2)
		}
		host.slab(7, 9, 1.9)
		host.ramp(14, 30)
		host.box(v3{Y: 3.6}, v3{X: 30, Y: 4, Z: 20})

		const first = 90
		var serial uint32
		steer := session.Sample(func(ecs.Seat, uint64) yard.Input {
			if serial++; serial < first {
				return yard.Input{}
			}
			return yard.Input{Move: host.toWorld(v3{X: 1, Y: 0.1}), Jump: serial%85 == 0, Serial: serial}
		})
		predicted, truth := map[uint32][]v3{}, map[uint32]v3{}
		watch := func(note func(uint32, v3)) func(yard.WatchSystem) {
			return func(w yard.WatchSystem) {
				for r := range w.Rows() {
					if input, _ := w.Input(1); r.PossessionSeat() == 1 && input.Serial > 0 {
						note(input.Serial, host.fromWorld(r.TransformPosition()))
					}
				}
			}
		}
		host.watch = watch(func(n uint32, at v3) { truth[n] = at })
		client.watch = watch(func(n uint32, at v3) { predicted[n] = append(predicted[n], at) })

		net := simnet.New(1, simnet.Link{Latency: 50 * time.Millisecond})
		idle := session.Sample(func(ecs.Seat, uint64) yard.Input { return yard.Input{} })
		hosting, err := replicate.Host(host.schedule, net.Host(), replicate.Config{Config: session.Config{Input: idle, MaxPlayers: 2}})
		host.check(err == nil, "%v", err)
		joining, err := replicate.Join(client.schedule, net.Dial(), replicate.Config{Config: session.Config{Input: steer}})
		host.check(err == nil, "%v", err)
		hostGame, clientGame := host.newGame(), client.newGame()
		hostGame.SetSession(hosting)
		clientGame.SetSession(joining)
		for range first + 290 {
			net.Advance(frameTime)
			err := errors.Join(hosting.Update(net.Now()), hostGame.Update(frameTime), joining.Update(net.Now()), clientGame.Update(frameTime))
			host.check(err == nil, "%v", err)
		}

		compared, farthest := 0, v3{}
		for n, at := range truth {
			within := float32(0)
			if at.X > 13 { // the ramp's rotation is rounded on its way
				within = 2e-3
			}
			for _, guess := range predicted[n] {
				host.check(guess.Distance(at) <= within, "input %d was predicted to end at %v, and ends at %v", n, guess, at)
				compared++
			}
			if at.X > farthest.X {
				farthest = at
			}
		}
		host.check(compared > 1000 && farthest.X > 17, "%d predictions were compared, up to %v", compared, farthest)
		for p := range clientGame.Players() {
			host.check(client.Character.HasIntent(p.Pawn().Entity()) == p.Local(), "a client moves another's character, or not its own")
		}
	})
}
