package gameplay

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/gameplaydata"
	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/schema/source"
)

// ChangeLevel has every peer leave its levels and load this one, or none for 0. That
// ends every actor but the instance, and despawns each entity that has a Transform or
// came with a level. The mode ends at once, so that it decides nothing more.
func (g *Game) ChangeLevel(level ecs.TemplateID) error {
	if err := g.decideLevel(gameplaydata.VerbChangeLevel, level); err != nil {
		return err
	}
	g.outbox.change = g.outbox.number
	g.mode.end(LevelChanged)
	if g.config.GameState == "" {
		return nil
	}
	_, err := g.spawnState(g.config.GameState, nil)
	return err
}

// StreamIn has every peer load a level beside those that it has, unless it is one of them.
func (g *Game) StreamIn(level ecs.TemplateID) error {
	return g.decideLevel(gameplaydata.VerbStreamIn, level)
}

// StreamOut has every peer remove all that came with a level.
func (g *Game) StreamOut(level ecs.TemplateID) error {
	return g.decideLevel(gameplaydata.VerbStreamOut, level)
}

// Loaded reports whether a level is in the world.
func (g *Game) Loaded(level ecs.TemplateID) bool {
	for r := range g.world.Levels().Rows() {
		if r.PlacedLevel() == level {
			return true
		}
	}
	return false
}

func (g *Game) decideLevel(verb gameplaydata.Verb, level ecs.TemplateID) error {
	if level != 0 || verb != gameplaydata.VerbChangeLevel {
		if err := checkLevel(g.World(), level); err != nil {
			return fmt.Errorf("gameplay: %w", err)
		}
	}
	return g.decide(&gameplaydata.Decision{Verb: verb, Template: level})
}

func checkLevel(w *ecs.World, level ecs.TemplateID) error {
	t := w.Template(level)
	if t == nil {
		return errors.New(`the world has no such level: give it the assets that Levels read, and qualify the name, as in "game.Arena"`)
	}
	if listing, _ := gameplaydata.ListingKey.Get(t); !listing.Level {
		return fmt.Errorf("%s is a template and no level: name a key of the section levels", t.Name())
	}
	return nil
}

// Levels returns the section `levels` of data files, for an [asset.Loader]. Each level
// becomes a template, whose ID [ecs.TemplateNamed] gives, and so does each entry.
func Levels(classes Classes) asset.Section {
	return levels(func(r *asset.Reader, n *source.Node) (Class, bool) { return readClass(r, classes, n) })
}

// LevelsOfAnyClass is [Levels] for a tool that checks files without the game's classes.
// Entries lack the fragments of their class's template, so don't play what it reads.
func LevelsOfAnyClass() asset.Section {
	return levels(func(r *asset.Reader, n *source.Node) (Class, bool) {
		if name, ok := n.Scalar(r.Errors, "a class"); ok && !new(core.ActorClass).Set(name) {
			r.Errors.Add(n.Pos, "the class name %q does not fit: give 1 to 32 bytes of UTF-8", name)
		}
		return Class{}, false
	})
}

// A classReader returns the class that a node names, and false if that is unknown.
type classReader func(*asset.Reader, *source.Node) (Class, bool)

func describeLevels(d *asset.Describer) asset.Shape {
	if d.Schema.Module("gameplay") == nil {
		return nil
	}
	level := d.Templates(map[string]asset.Shape{"class": {"type": []string{"string", "number", "boolean"}}, "at": d.Value(desc.Builtin("vec3"))})
	level["properties"] = map[string]asset.Shape{"was": {"description": "Earlier names of the level, which old saves use."}}
	return asset.Shape{"type": []string{"object", "null", "array"}, "maxItems": 0, "additionalProperties": level}
}

func levels(classes classReader) asset.Section {
	return asset.Section{Key: "levels", Describe: describeLevels, Declare: func(r *asset.Reader, section *source.Node) {
		if r.Scope.Lookup("gameplay.Listing").Record == nil {
			r.Errors.Add(section.Pos, "levels need the module gameplay: add it to the schema's imports")
			return
		}
		levels, _ := section.Entries(r.Errors)
		for _, level := range levels {
			declareLevel(r, classes, level)
		}
	}}
}

func declareLevel(r *asset.Reader, classes classReader, level source.Entry) {
	name, ok := r.Scope.Qualify(level.Key)
	if !ok {
		return
	}
	entries, _ := level.Value.Entries(r.Errors)
	own, names := source.Fields{}, []string{name}
	// An entry is a map or empty, so one that is named was is still an entry.
	if i := slices.IndexFunc(entries, func(e source.Entry) bool {
		return e.Key.Text == "was" && e.Value.Kind != source.Map && len(e.Value.Items()) > 0
	}); i >= 0 {
		own["was"], entries = entries[i], slices.Delete(slices.Clone(entries), i, i+1)
		for _, n := range own["was"].Value.Items() {
			if old, ok := r.Scope.Qualify(n); ok {
				names = append(names, old)
			}
		}
	}
	var rest gameplaydata.Listing
	for _, entry := range slices.Backward(entries) {
		if suffix, ok := entry.Key.Name(r.Errors); ok {
			declareEntry(r, classes, names, scalar(suffix, entry.Key.Pos), entry.Value, rest)
			rest = gameplaydata.Listing{Next: ecs.TemplateNamed(name + suffix), Count: rest.Count + 1}
		}
	}
	rest.Level = true
	r.AddTemplate(level.Key, own, func(t *desc.Template) { part(t, "gameplay.Listing").Value = rest.AppendBlit(nil) })
}

// oldNames joins each name that a level has had with each that its entry has had, but for today's two.
func oldNames(r *asset.Reader, levels []string, entry string, was *source.Node) []string {
	suffixes := []string{entry}
	for _, n := range was.Items() {
		if suffix, ok := n.Name(r.Errors); ok {
			suffixes = append(suffixes, suffix)
		}
	}
	var all []string
	for _, level := range levels {
		for _, suffix := range suffixes {
			all = append(all, level+suffix)
		}
	}
	return all[1:]
}

// declareEntry takes the qualified names of its level, today's first.
func declareEntry(r *asset.Reader, classes classReader, levels []string, key, value *source.Node, rest gameplaydata.Listing) {
	fields, _ := value.Fields(r.Errors, append(source.TemplateKeys(), "class", "at")...)
	was := oldNames(r, levels, key.Text, fields["was"].Value)
	delete(fields, "was")
	var actor core.Actor
	if n := fields["class"].Value; n != nil {
		class, ok := classes(r, n)
		switch actor.Class.Set(n.Text); {
		case fields["from"].Value != nil:
		case !ok:
			r.Scope.Flaw(levels[0] + key.Text) // it may have any fragment
		case class.Template != "":
			fields["from"] = source.Entry{Key: n, Value: scalar(class.Template, n.Pos)}
		}
	}
	r.AddTemplate(scalar(levels[0]+key.Text, key.Pos), fields, func(t *desc.Template) {
		t.Was, part(t, "gameplay.Listing").Value = was, rest.AppendBlit(nil)
		if actor.Class.Len() > 0 {
			part(t, "core.Actor").Value = actor.AppendBlit(nil)
		}
		if at := fields["at"].Value; at != nil {
			place(r, part(t, "core.Transform"), at)
		}
	})
}

func readClass(r *asset.Reader, classes Classes, n *source.Node) (Class, bool) {
	name, ok := n.Scalar(r.Errors, "a class")
	if !ok {
		return Class{}, false
	}
	class, err := classes.find(name)
	if err != nil {
		r.Errors.Add(n.Pos, "%v", err)
	} else if !class.Replicated {
		r.Errors.Add(n.Pos, "class %s is local, but a level's actors are on every peer: set its Replicated", name)
	}
	return class, class.Replicated
}

func place(r *asset.Reader, p *desc.Part, at *source.Node) {
	vec3 := desc.Builtin("vec3")
	position, ok := r.Scope.Value(at, vec3, nil)
	if !ok {
		return
	}
	if vec3.CheckFinite(position) != nil {
		r.Errors.Add(at.Pos, "an entry cannot be at infinity: give finite numbers")
		return
	}
	if len(p.Value) == 0 {
		p.Value = core.DefaultTransform().AppendBlit(nil)
	}
	p.Value = append(position, p.Value[len(position):]...) // Position is the first field
}

// part returns a fragment of t, which it adds if need be.
func part(t *desc.Template, fragment string) *desc.Part {
	i := slices.IndexFunc(t.Parts, func(p desc.Part) bool { return p.Fragment == fragment })
	if i < 0 {
		i, t.Parts = len(t.Parts), append(t.Parts, desc.Part{Fragment: fragment})
	}
	return &t.Parts[i]
}

func scalar(text string, pos source.Pos) *source.Node {
	return &source.Node{Kind: source.Scalar, Text: text, Pos: pos}
}
