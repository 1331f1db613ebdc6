package replicate_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A client is sent the crate that is near its hero, and never learns of the other.
func Example() {
	server, mirror := field.NewWorld(), field.NewWorld()
	server.SpawnHero(field.DefaultHero()) // seat 0 owns it
	for _, x := range []float32{20, 900} {
		crate := field.DefaultCrate()
		crate.Transform.Position.X = x
		server.SpawnCrate(crate)
	}

	config := replicate.Config{
		Config: session.Config{
			Dedicated: true,
			Input:     session.Sample(func(ecs.Seat, uint64) field.Input { return field.Input{} }),
		},
		ViewRadius: 80,
	}
	hostEnd, clientEnd := transport.NewPair()
	host, hostErr := replicate.Host(field.NewSchedule(server, field.Rules{}), hostEnd, config)
	client, clientErr := replicate.Join(field.NewSchedule(mirror, field.Rules{}), clientEnd, config)
	if err := errors.Join(hostErr, clientErr); err != nil {
		log.Fatal(err)
	}
	defer host.Close()
	defer client.Close()

	for now := time.Now(); server.Tick() < 60; now = now.Add(time.Second / 60) {
		if err := errors.Join(host.Update(now), client.Update(now)); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(server.Len(), "entities on the host,", mirror.Len(), "on the client")
	// Output: 3 entities on the host, 2 on the client
}
