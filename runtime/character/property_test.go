package character_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"
)

var levels = flag.Int("levels", 16, "how many random levels the property test plays")

type player struct {
	hero
	capsule
	// last is its last move, and reversals counts the ticks in a row on which it undid that.
	last      point
	reversals int
}

func (l *level) addPlayers() (players []*player) {
	for try := 0; try < 50 && len(players) < 4; try++ {
		c := capsule{pointOf(l.somewhere(roomHeight).vec()), l.between(0.06, 0.7), l.between(0, 0.7)}
		if l.fault(c, players) != "" {
			continue
		}
		h := l.spawn(c.center.vec(), func(s *settings) {
			s.Radius, s.Height = float32(c.radius), float32(2*(c.radius+c.half))
			s.Speed, s.Acceleration = []float32{1, 5, 12, 300}[l.IntN(4)], []float32{60, 1e6}[l.IntN(2)]
			s.StepHeight, s.MaxSlope, s.JumpHeight = float32(max(l.between(-0.1, 0.8), 0)), float32(l.between(20, 80)), float32(l.between(0.5, 5))
		})
		players = append(players, &player{hero: h, capsule: c})
	}
	return players
}

func (l *level) steer(p *player, first bool) {
	switch choice := l.IntN(120); {
	case choice < 3 || first:
		p.wish(l.direction().vec().Scale(2))
	case choice < 5:
		p.press()
	case choice == 5:
		p.throw(l.direction().vec().Scale(float32(math.Pow(10, l.between(0, 5)))))
	}
}

// addCrusher returns what moves a box that swings and turns through the room, and through all that is in it.
func (l *level) addCrusher() func(tick int) {
	crusher, axis := l.box(v3{}, v3{X: 5, Y: 3, Z: float32(l.between(0.2, 2))}), l.direction()
	middle, swing := l.somewhere(1), l.direction()
	return func(tick int) {
		l.Core.SetTransformPosition(crusher, l.toWorld(middle.plus(4*math.Sin(float64(tick)/20), swing).vec()))
		l.Core.SetTransformRotation(crusher, l.turn(axis.vec(), float64(tick)/40))
	}
}

// judge checks each character after a tick. Only a crusher may trap or shake one, or press it into another.
func (l *level) judge(players []*player, crushed bool) {
	for i, p := range players {
		from, others := p.center, players[:i]
		p.center = pointOf(p.at())
		move := p.center.minus(from)
		if p.reversals++; move.plus(1, p.last).length() >= move.length()/4 || move.length() < 1e-4 {
			p.reversals = 0
		}
		if p.last = move; crushed {
			others = nil
		}
		fault := l.fault(p.capsule, others)
		switch {
		case l.flat && move[1] != 0:
			fault = "out of its plane"
		case fault != "" || crushed:
		case p.reversals > 10:
			fault = "trembling"
		case p.motion().Stuck:
			fault = "stuck"
		}
		l.check(fault == "", "tick %d: character %d is %s at %v, from %v, with %+v", l.Tick(), i, fault, p.center, from, p.motion())
	}
}

// Run a longer search with -levels.
func TestInRandomLevelsACharacterIsNeverInsideOrBeyondAWall(t *testing.T) {
	for seed := range uint64(*levels) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			l, crushed := newLevel(t, seed), seed%4 == 3
			players, moveCrusher := l.addPlayers(), func(int) {}
			if crushed {
				moveCrusher = l.addCrusher()
			}
			for tick := range 300 {
				for _, p := range players {
					l.steer(p, tick == 0)
				}
				moveCrusher(tick)
				l.run(1)
				l.judge(players, crushed)
			}
			if !crushed {
				l.comeToRest(players)
			}
		})
	}
}

func (l *level) comeToRest(players []*player) {
	for _, p := range players {
		p.wish(v3{})
		p.throw(v3{})
	}
	for left, quiet := 30*l.TickRate(), 0; quiet < 10; left-- {
		l.run(1)
		l.judge(players, false)
		i := slices.IndexFunc(players, func(p *player) bool { return p.last != point{} || !p.motion().Grounded })
		if quiet++; i >= 0 {
			quiet = 0
			l.check(left > 0, "character %d does not come to rest at %v, with %+v", i, players[i].center, players[i].motion())
		}
	}
}
