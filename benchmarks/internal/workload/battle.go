package workload

import (
	"errors"
	"time"

	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
	"github.com/ecsgen/ecsgen/examples/strategy"
	"github.com/ecsgen/ecsgen/examples/strategy/game"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// battleTicks is a run. It is long enough that both sides run equally often, and so are at the same point of their battles.
const battleTicks = strategy.TickRate

func battles() []trial.Case {
	networked := func(name, title string, config lockstep.Config) trial.Case {
		return trial.Case{
			Name: name, Size: 5000, Title: title, Against: "its tick offline", Grows: true,
			Baseline: battle, Work: func(n int) trial.Side { return battleOfPeers(config, n) },
		}
	}
	return []trial.Case{
		{
			Name: "Battle/tenfold", Size: 20_000, Title: "strategy battle, ten times the units", Against: "battle of a tenth as many",
			Limit: 12, Grows: true, Baseline: func(n int) trial.Side { return battle(n / 10) }, Work: battle,
		},
		networked("Battle/lockstep", "strategy battle, a lockstep peer's tick", lockstep.Config{InputDelay: 4}),
		networked("Battle/rollback", "strategy battle, a rollback peer's tick", lockstep.Config{InputDelay: 1, Rollback: 8}),
	}
}

func warmBattle(units int) *strategy.Battle {
	b, err := strategy.NewBattle(units)
	if err != nil {
		panic(err)
	}
	b.Run(strategy.WarmUp)
	return b
}

func battle(units int) trial.Side {
	b, deaths := warmBattle(units), 0
	return trial.Side{Run: func() { deaths += b.Run(battleTicks) }, Ticks: battleTicks, Check: func(runs int) error {
		return errors.Join(expect("ticks", int(b.World.Tick()), strategy.WarmUp+runs*battleTicks), expect("units died", deaths > 0, true))
	}}
}

// battleOfPeers has four peers that are 100 ms from their host and back, each with a bot. A run's time is their mean.
func battleOfPeers(config lockstep.Config, units int) trial.Side {
	var (
		peers    [game.Players]*lockstep.Session
		worlds   [game.Players]*game.World
		bots     [game.Players]strategy.Bot
		thought  [game.Players]uint64
		failures error
		desyncs  int
	)
	network := simnet.New(1, simnet.Link{Latency: 50 * time.Millisecond})
	config.Players = game.Players
	for i := range peers {
		var b *strategy.Battle
		var err error
		if i == 0 {
			b = warmBattle(units)
			peers[i], err = lockstep.Host(b.Schedule, network.Host(), config)
		} else if b, err = strategy.NewBattle(units); err == nil {
			peers[i], err = lockstep.Join(b.Schedule, network.Dial(), config)
		}
		if err != nil {
			panic(err)
		}
		worlds[i] = b.World
	}
	run := func() {
		for range battleTicks {
			network.Advance(time.Second/strategy.TickRate + 1)
			for i, peer := range peers {
				failures = errors.Join(failures, peer.Update(network.Now()))
				for e := range peer.Events() {
					if e.Kind == session.Desynced {
						desyncs++
					}
				}
				if seat, ok := peer.Seat(); ok && peer.State() == session.Running && worlds[i].Tick() > thought[i] {
					bots[i].Seat, thought[i] = seat, worlds[i].Tick()
					failures = errors.Join(failures, bots[i].Send(worlds[i], peer))
				}
			}
		}
	}
	guest := worlds[game.Players-1]
	for failures == nil && guest.Tick() < strategy.WarmUp+2*strategy.TickRate {
		run()
	}
	start := guest.Tick()
	return trial.Side{
		Run: run, Ticks: battleTicks,
		Timed: func(runs int) float64 { return trial.Side{Run: run}.Time(runs) / game.Players },
		Check: func(runs int) error {
			return errors.Join(failures, expect("desyncs", desyncs, 0), expect("ticks", int(guest.Tick()-start), runs*battleTicks))
		},
	}
}
