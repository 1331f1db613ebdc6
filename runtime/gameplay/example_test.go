package gameplay_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/runtime/gameplay/internal/duel"
)

// rules is the game mode: it gives each player a knight.
type rules struct{}

func (rules) PlayerJoined(mode *gameplay.Actor, p *gameplay.Player) {
	g := mode.Game()
	knight, err := g.Spawn("Knight", core.DefaultTransform())
	if err == nil {
		err = errors.Join(p.Possess(knight), g.SetPhase(core.PhasePlaying))
	}
	if err != nil {
		log.Print(err)
	}
}

func (rules) PlayerLeft(_ *gameplay.Actor, p *gameplay.Player) {
	if knight := p.Pawn(); knight != nil {
		_ = knight.Destroy() // it fails only once the game is closed
	}
}

type banner struct{}

func (banner) PhaseChanged(_ *gameplay.Actor, phase core.Phase) { fmt.Println(phase) }

func Example() {
	classes := gameplay.Classes{
		"Rules":  {Components: func() []gameplay.Component { return []gameplay.Component{rules{}} }},
		"Banner": {Components: func() []gameplay.Component { return []gameplay.Component{banner{}} }},
		"Knight": {Replicated: true, Template: "Knight"},
		"Door":   {Replicated: true},
	}
	loader := asset.Loader{Schema: duel.Schema(), Sections: []asset.Section{gameplay.Levels(classes)}}
	assets, err := loader.Load(os.DirFS("internal/duel"), "levels.yaml")
	if err != nil {
		log.Fatal(err)
	}
	w := duel.NewWorld(ecs.WithAssets(assets))
	schedule := duel.NewSchedule(w, duel.Rules{})
	g, err := gameplay.New(w.World, gameplay.Config{Classes: classes, Level: ecs.TemplateNamed("duel.Arena"), Mode: "Rules", HUD: "Banner"})
	if err != nil {
		log.Fatal(err)
	}

	var frame ecs.Frame
	for range 6 {
		frame.Reset()
		ecs.SetInput(&frame, 0, duel.Input{Move: 1})
		g.Fill(&frame)
		if err := errors.Join(schedule.StepFrame(&frame), g.Update(time.Second/60)); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(g.LocalPlayer().Pawn().Transform().Position)
	// Output:
	// Playing
	// {3 0 0}
}
