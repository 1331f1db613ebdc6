package actor_test

import (
	"fmt"
	"log"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/actor"
	"github.com/ecsgen/ecsgen/projectile/actor/internal/hangar"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
)

type warhead struct{}

func (warhead) ProjectileDied(a *gameplay.Actor, _ *actor.Component, died projectiledata.Died) {
	fmt.Println(died.Reason, "at", died.Point)
	_ = a.Destroy() // on a client, that is left to the authority
}

func Example() {
	w := hangar.NewWorld()
	schedule := hangar.NewSchedule(w, hangar.Rules{})
	g, err := gameplay.New(w.World, gameplay.Config{Classes: gameplay.Classes{
		"Missile": {Replicated: true, Components: func() []gameplay.Component {
			return []gameplay.Component{actor.New(hangar.MissileTemplate), warhead{}}
		}},
	}})
	if err != nil {
		log.Fatal(err)
	}

	missile, err := g.SpawnDeferred("Missile", core.DefaultTransform())
	if err != nil {
		log.Fatal(err)
	}
	c, _ := gameplay.Find[*actor.Component](missile)
	c.Params.Mode, c.Params.Target.X = projectiledata.ModeInterped, 5
	if err := missile.Finish(); err != nil {
		log.Fatal(err)
	}

	for missile.Ref().Get() != nil {
		var frame ecs.Frame
		g.Fill(&frame)
		if err := schedule.StepFrame(&frame); err != nil {
			log.Fatal(err)
		}
		if err := g.Update(time.Second / 60); err != nil {
			log.Fatal(err)
		}
	}
	// Output: Arrival at {5 0 0}
}
