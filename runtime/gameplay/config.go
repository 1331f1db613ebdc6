package gameplay

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/schema/source"
)

// A Class is a kind of actor.
type Class struct {
	// Components, if set, makes the components of one actor. It must return new values
	// each time, and the same kinds in the same order on every peer.
	Components func() []Component
	// Replicated actors have an entity, and exist on every peer. Only the authority
	// spawns them. Others are local to the peer that spawns them.
	Replicated bool
	// Template names what the entity is made from, such as "Tank" or "game.Tank".
	Template string
	// Lifespan, unless 0, is each actor's first: see [Actor.SetLifespan].
	Lifespan time.Duration
}

// Classes holds a game's classes by name. A name has at most 32 bytes.
type Classes map[string]Class

// Config describes a game. All peers share one. Its strings name Classes, and each may
// be empty. Those of GameState and PlayerState are replicated, and the others are not.
type Config struct {
	Classes Classes
	// Level is the first that the authority loads, unless the world is in one already.
	Level ecs.TemplateID

	// Instance lasts as long as the game. Its components are the game's subsystems.
	Instance string
	// Mode has the rules. There is one for each level, on the authority alone.
	Mode string
	// GameState is what every peer sees of the match. There is one for each level.
	GameState string
	// PlayerState is what every peer sees of a human or a bot, for one level.
	PlayerState string
	// Controller is made for each human, on the authority and on that human's peer.
	Controller string
	// AIController is made for each bot, on the authority.
	AIController string
	// HUD and Camera are made for the local human alone.
	HUD, Camera string

	// Logger gets warnings. The default is slog.Default.
	Logger *slog.Logger
}

func (c *Config) check(w *ecs.World) error {
	if w.Schema().Module("gameplay") == nil {
		return errors.New("the schema lacks the module gameplay: add it to imports")
	}
	var errs []error
	for _, name := range c.Classes.names() {
		switch class := c.Classes[name]; {
		case name == "" || !new(core.ActorClass).Set(name):
			errs = append(errs, fmt.Errorf("the class name %q does not fit: give 1 to 32 bytes of UTF-8", name))
		case class.Template != "" && !class.Replicated:
			errs = append(errs, fmt.Errorf("class %s has a template but no entity: set Replicated", name))
		case w.Template(class.template(w)) == nil:
			errs = append(errs, fmt.Errorf("class %s names the unknown template %s: check its spelling, and that the world has its assets", name, class.Template))
		}
	}
	role := func(field, name string, replicated bool) {
		if class, err := c.Classes.find(name); name != "" && err != nil {
			errs = append(errs, fmt.Errorf("in Config.%s: %w", field, err))
		} else if name != "" && class.Replicated != replicated {
			errs = append(errs, fmt.Errorf("in Config.%s: class %s needs Replicated: %v", field, name, replicated))
		}
	}
	role("Instance", c.Instance, false)
	role("Mode", c.Mode, false)
	role("GameState", c.GameState, true)
	role("PlayerState", c.PlayerState, true)
	role("Controller", c.Controller, false)
	role("AIController", c.AIController, false)
	role("HUD", c.HUD, false)
	role("Camera", c.Camera, false)
	if c.Level != 0 {
		errs = append(errs, checkLevel(w, c.Level))
	}
	return errors.Join(errs...)
}

func (c Classes) names() []string { return slices.Sorted(maps.Keys(c)) }

func (c Classes) find(name string) (Class, error) {
	class, ok := c[name]
	if !ok {
		return class, fmt.Errorf("unknown class %q: %s", name, source.Remedy(name, c.names()))
	}
	return class, nil
}

func (c Class) template(w *ecs.World) ecs.TemplateID {
	if c.Template == "" {
		return ecs.TemplateNamed("gameplay.Bare")
	}
	module, name, qualified := strings.Cut(c.Template, ".")
	if !qualified {
		module, name = w.Schema().Root.Name, module
	}
	return ecs.TemplateNamed(module + "." + source.GoName(name))
}
