package workload

import (
	"errors"
	"time"

	"github.com/ecsgen/ecsgen/benchmarks/internal/quarry"
	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

func idleMatches() []trial.Case {
	match := func(name, title string, config lockstep.Config) trial.Case {
		return trial.Case{
			Name: name, Size: 200_000, Title: title, Against: "match with 1,024", Limit: 2.5,
			Baseline: func(int) trial.Side { return idleMatch(config, quarry.Few) },
			Work:     func(n int) trial.Side { return idleMatch(config, max(n, quarry.Few)) },
		}
	}
	return []trial.Case{
		match("Idle/lockstep", "lockstep match among idle entities", lockstep.Config{InputDelay: 8}),
		match("Idle/rollback", "rollback match among idle entities", lockstep.Config{Rollback: 12}),
	}
}

// idleMatch runs a host and a guest that are 100 ms apart, and whose inputs are never as predicted.
func idleMatch(config lockstep.Config, rocks int) trial.Side {
	const updates = 120 // in which the ground is written once
	network, guestWorld := simnet.New(1, simnet.Link{Latency: 50 * time.Millisecond}), quarry.NewWorld()
	config.Players = 2
	config.Input = session.Sample(func(_ ecs.Seat, tick uint64) quarry.Input { return quarry.Input{Throttle: float32(tick % 5)} })
	host, hostErr := lockstep.Host(quarry.Schedule(quarry.New(rocks)), network.Host(), config)
	guest, guestErr := lockstep.Join(quarry.Schedule(guestWorld), network.Dial(), config)
	err, desyncs := errors.Join(hostErr, guestErr), 0
	run := func() {
		for i := 0; i < updates && err == nil; i++ {
			network.Advance(time.Second / 60)
			err = errors.Join(host.Update(network.Now()), guest.Update(network.Now()))
			for e := range guest.Events() {
				if e.Kind == session.Desynced {
					desyncs++
				}
			}
		}
	}
	for err == nil && guestWorld.Tick() < 2*updates {
		run()
	}
	start := guestWorld.Tick()
	return trial.Side{Run: run, Ticks: updates, Check: func(runs int) error {
		return errors.Join(err, expect("desyncs", desyncs, 0), expect("ticks", int(guestWorld.Tick()-start), runs*updates))
	}}
}
