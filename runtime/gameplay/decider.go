package gameplay

import (
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/gameplaydata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay/internal/views"
)

// A decider runs one tick's decisions. Queries don't see what it spawns until the
// system ends, so it keeps lists of its own.
type decider struct {
	s        views.DecideSystem
	gathered bool
	records  []ecs.Entity
	// others has all that a level change removes beside actors, some of it twice.
	others []ecs.Entity
}

func (d *decider) gather() {
	if d.gathered {
		return
	}
	d.gathered = true
	for c := range d.s.Lives().Chunks() {
		d.records = append(d.records, c.Entities()...)
	}
	for c := range d.s.Placements().Chunks() {
		d.others = append(d.others, c.Entities()...)
	}
}

func (d *decider) run(c *gameplaydata.Decision) {
	switch c.Verb {
	case gameplaydata.VerbConfirm:
	case gameplaydata.VerbSetPhase:
		d.setPhase(c.Phase)
	case gameplaydata.VerbSpawn:
		d.gather()
		t, overrides := new(ecs.Template), c.Overrides // a copy, or every decision would escape to the heap
		if d.s.CopyTemplate(t, c.Template) && t.ApplyOverrides(overrides.Slice()) == nil && d.mayPlay(t) {
			d.spawn(t, c.Number)
		}
	case gameplaydata.VerbEnd:
		d.gather()
		id := c.Actor
		d.end(c.Reason, func(l gameplaydata.Life) bool { return l.ID == id })
	case gameplaydata.VerbPossess:
		d.gather()
		d.possess(c.Actor, c.Pawn)
	case gameplaydata.VerbChangeLevel:
		d.gather()
		d.changeLevel(c.Template)
	case gameplaydata.VerbStreamIn:
		d.gather()
		d.streamIn(c.Template)
	case gameplaydata.VerbStreamOut:
		d.gather()
		d.streamOut(c.Template)
	}
}

func (d *decider) setPhase(phase core.Phase) {
	if match, ledger := d.s.Match(), d.s.Ledger(); match.Phase != phase {
		match.Phase, match.Since = phase, d.s.Tick()
		ledger.Recent[ledger.Phases%uint64(len(ledger.Recent))] = phase
		ledger.Phases++
	}
}

// mayPlay refuses a state for a seat that has one, or that was left since the decision.
func (d *decider) mayPlay(t *ecs.Template) bool {
	player, plays := core.PlayerKey.Get(t)
	if !plays || ecs.Seat(player.Seat) == ecs.Host {
		return true
	}
	seated := d.body(func(l gameplaydata.Life) bool { return l.Plays && l.Seat == player.Seat })
	return seated.IsZero() && d.s.Seats().Taken>>player.Seat&1 != 0
}

func (d *decider) spawn(t *ecs.Template, id uint64) {
	actor, ok := core.ActorKey.Get(t)
	if !ok {
		d.others = append(d.others, d.s.SpawnFrom(t))
		return
	}
	life := newLife(d.s.Ledger(), d.s.Tick()+1, id, &actor.Class)
	actor.ID = life.ID
	core.ActorKey.Set(t, actor)
	life.Body = d.s.SpawnFrom(t)
	life.Level, _ = d.s.PlacedLevel(life.Body)
	life.Seat, life.Plays = d.s.PlayerSeat(life.Body)
	d.records = append(d.records, d.s.SpawnRecord(gameplaydata.Record{Life: life}))
}

// body returns the entity of the first living actor that matches, or none.
func (d *decider) body(matches func(gameplaydata.Life) bool) ecs.Entity {
	for _, record := range d.records {
		if life, _ := d.s.Life(record); life.Died == 0 && matches(life) && d.s.Alive(life.Body) {
			return life.Body
		}
	}
	return ecs.Entity{}
}

func (d *decider) end(reason gameplaydata.Reason, matches func(gameplaydata.Life) bool) {
	for _, record := range d.records {
		if life, ok := d.s.Life(record); ok && life.Died == 0 && matches(life) {
			life.Died, life.Reason = d.s.Tick()+1, reason
			d.s.SetLife(record, life)
			pawn, _ := d.s.PlayerPawn(life.Body)
			d.s.RemovePossession(pawn)
			d.s.Despawn(life.Body)
		}
	}
}

func (d *decider) possess(playerID, pawnID uint64) {
	state := d.body(func(l gameplaydata.Life) bool { return l.ID == playerID })
	pawn := d.body(func(l gameplaydata.Life) bool { return l.ID == pawnID })
	player, ok := d.s.Player(state)
	if !ok || pawn.IsZero() && pawnID != 0 || pawn == player.Pawn {
		return
	}
	for _, record := range d.records {
		other, _ := d.s.LifeBody(record)
		if held, _ := d.s.PlayerPawn(other); held == pawn {
			d.s.SetPlayerPawn(other, ecs.Entity{})
		}
	}
	d.s.RemovePossession(player.Pawn)
	d.s.SetPlayerPawn(state, pawn)
	d.s.AddPossession(pawn, core.Possession{Player: state, Seat: player.Seat})
}

// changeLevel spares what the game put in the world before its first level.
func (d *decider) changeLevel(level ecs.TemplateID) {
	match := d.s.Match()
	if match.Visit > 0 {
		d.end(gameplaydata.ReasonLevelChanged, func(gameplaydata.Life) bool { return true })
		for c := range d.s.Spatials().Chunks() {
			d.others = append(d.others, c.Entities()...)
		}
		for _, e := range d.others {
			d.s.Despawn(e)
		}
		d.others = d.others[:0]
	}
	d.setPhase(core.PhaseWaiting)
	match.Level, match.Visit, match.Since = level, match.Visit+1, d.s.Tick()
	d.streamIn(level)
	d.s.EmitLevelChanged(gameplaydata.LevelChanged{Level: level})
}

func (d *decider) streamIn(level ecs.TemplateID) {
	for _, e := range d.others {
		if of, ok := d.s.PlacedLevel(e); ok && of == level {
			return
		}
	}
	t := new(ecs.Template)
	if !d.s.CopyTemplate(t, level) {
		return
	}
	head, _ := gameplaydata.ListingKey.Get(t)
	gameplaydata.PlacedKey.Set(t, gameplaydata.Placed{Level: level})
	d.spawn(t, 0)
	for next, left := head.Next, head.Count; left > 0 && d.s.CopyTemplate(t, next); left-- {
		link, _ := gameplaydata.ListingKey.Get(t)
		next = link.Next
		gameplaydata.ListingKey.Remove(t)
		gameplaydata.PlacedKey.Set(t, gameplaydata.Placed{Level: level})
		d.spawn(t, 0)
	}
}

func (d *decider) streamOut(level ecs.TemplateID) {
	if level == 0 {
		return
	}
	d.end(gameplaydata.ReasonStreamedOut, func(l gameplaydata.Life) bool { return l.Level == level })
	for _, e := range d.others {
		if of, _ := d.s.PlacedLevel(e); of == level {
			d.s.Despawn(e)
		}
	}
}
