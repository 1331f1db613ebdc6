package gameplay

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/gameplaydata"
)

// A view is how much of the world's confirmed past the actors have been told.
type view struct {
	// pass counts the scans of the world.
	pass           uint64
	sealed, phases uint64
	// newsFirst and newsEnd are what [Game.News] returns.
	newsFirst, newsEnd uint64
	visit              uint32
	// own is what sealed was when it left an offline game for a host's, or 0.
	own uint64
	// restores is the session's count when it was set.
	restores         uint64
	arrivals, losses []gameplaydata.Life
	// mayRewind says that the session is new, so that an earlier state is another match.
	mayRewind bool
	// stale says that the world may be older than this client's arrival, or than its last
	// connection's state: a lockstep host gives one snapshot to all who join within some ticks.
	stale bool
	// present says that this client has shown the match, first at the tick since. returning
	// says that it had before this session.
	present, returning bool
	since              uint64
	// originals has the actors that a preview has yet to duplicate.
	originals []*Actor
}

// follow begins and ends actors as the world says. It acts only on what is confirmed,
// so a rollback changes nothing that it has told.
func (g *Game) follow() {
	v, ledger := &g.view, *g.world.Ledger()
	rewound := ledger.Sealed < v.sealed
	v.newsFirst = v.newsEnd
	if rewound && g.session != nil && !v.mayRewind && !g.Mirrored() {
		return // it is recovering from an older state, and will get here again
	}
	v.stale = v.mayRewind && (rewound || v.sealed == v.own && !v.present) && g.catchesUp()
	if v.stale {
		return
	}
	joining := g.joining() || rewound
	g.notePresence(ledger.Sealed)
	if rewound && len(g.outbox.commands) == 0 {
		g.outbox.number, g.outbox.change = 0, 0
	}
	g.findNews(joining, ledger.Sealed)
	g.scan(joining)
	v.mayRewind = v.mayRewind && ledger.Sealed == v.sealed
	v.sealed = ledger.Sealed

	g.depart(ledger.Decided)
	g.arrive()
	g.rule(ledger.Decided)
	g.followPlayers()
	if joining {
		v.phases = ledger.Phases
	}
	recent := uint64(len(ledger.Recent))
	for v.phases = max(v.phases, max(ledger.Phases, recent)-recent); v.phases < ledger.Phases; v.phases++ {
		phase := ledger.Recent[v.phases%recent]
		tellAll(g, func(c PhaseWatcher, a *Actor) { c.PhaseChanged(a, phase) })
	}
	g.bury(slices.DeleteFunc(v.arrivals, func(life gameplaydata.Life) bool { return !g.over(&life) }))
}

// catchesUp reports whether this is a lockstep client that has yet to reach the match's present. What
// a lost session left in the world stays stale until the next has brought its state.
func (g *Game) catchesUp() bool {
	if g.Authority() || g.Mirrored() {
		return false
	}
	v := &g.view
	return g.session.FastForwarding() || v.stale && v.restores == g.session.Restores()
}

// notePresence notes when a client first shows the match. If a state-sync client lost its
// connection before the host's first word of actors, the news that it missed begins there.
func (g *Game) notePresence(sealed uint64) {
	v := &g.view
	if !v.present && !g.Authority() && g.session.Restores() != v.restores && !g.session.FastForwarding() {
		v.present, v.since = true, g.world.Tick()
	}
	if v.returning && g.mirrors() && v.sealed == v.own && sealed > v.since {
		v.sealed, v.newsFirst = v.since, v.since
	}
}

func (g *Game) findNews(joining bool, sealed uint64) {
	v := &g.view
	latest := sealed
	if g.Authority() { // it may have told more while it was offline
		latest = g.world.Tick()
	}
	if joining || latest < v.newsFirst {
		v.newsFirst = sealed
	}
	v.newsEnd = max(v.newsFirst, sealed)
	if g.session == nil { // nothing is rolled back
		v.newsEnd = g.world.Tick()
	}
}

// bury ends the actors that are ready, all of which are still in play for each one's PreEndPlay.
func (g *Game) bury(lives []gameplaydata.Life) {
	lives = slices.DeleteFunc(lives, func(life gameplaydata.Life) (waits bool) {
		tell(g.replicated[life.ID], func(c PreEnder, a *Actor) { waits = !c.PreEndPlay(a) || waits })
		return waits
	})
	for _, life := range lives {
		g.replicated[life.ID].end(life.Reason)
	}
}

// joining reports whether the world's past is history to this peer, and not news.
func (g *Game) joining() bool {
	v := &g.view
	if g.session == nil {
		return v.pass == 0
	}
	if v.returning || v.present && !g.mirrors() {
		return false
	}
	if g.mirrors() { // the host's first word has the past, unless the match has only just begun
		return v.pass == 0 || v.sealed == v.own && g.world.Ledger().Sealed > uint64(g.world.TickRate())
	}
	// In a match's first second, the first decision may also come with a mere rollback.
	loaded := v.sealed == v.own && v.restores != g.session.Restores() && g.world.Tick() > uint64(g.world.TickRate())
	return v.pass == 0 || loaded
}

func (g *Game) over(life *gameplaydata.Life) bool { return life.Died != 0 && g.Confirmed(life.Died-1) }

func (g *Game) scan(joining bool) {
	v := &g.view
	v.pass++
	v.arrivals, v.losses = v.arrivals[:0], v.losses[:0]
	for r := range g.world.Lives().Rows() {
		life := r.Life()
		switch a, over := g.replicated[life.ID], g.over(&life); {
		case a == nil:
			if told := over && (joining || life.Died <= v.sealed); !told && g.Confirmed(life.Born-1) {
				v.arrivals = append(v.arrivals, life)
			}
		case a.class != string(life.Class.Bytes()) || a.state != awaited && a.born != life.Born:
			// Another match gave the ID to another actor, which arrives once this one has gone.
		case a.state == awaited:
			a.seen, v.arrivals = v.pass, append(v.arrivals, life)
		default:
			a.seen = v.pass
			if a.attach(&life); over {
				v.losses = append(v.losses, life)
			}
		}
	}
	slices.SortFunc(v.arrivals, func(a, b gameplaydata.Life) int { return cmp.Compare(a.Serial, b.Serial) })
	slices.SortFunc(v.losses, func(a, b gameplaydata.Life) int {
		return cmp.Or(cmp.Compare(a.Died, b.Died), cmp.Compare(a.Serial, b.Serial))
	})
}

func (a *Actor) attach(life *gameplaydata.Life) {
	a.id, a.body, a.born = life.ID, life.Body, life.Born
	if t, ok := a.game.world.Core.Transform(a.body); ok && t != a.placed {
		a.transform, a.placed = t, t
	}
}

func (g *Game) depart(decided uint64) {
	v, visit := &g.view, g.Match().Visit
	travelled, reason := visit != v.visit && v.visit != 0, Destroyed
	if v.visit = visit; travelled {
		reason = LevelChanged
		g.mode.end(reason)
	}
	g.bury(v.losses)
	for _, a := range g.actors {
		vanished := a.id != 0 && a.seen != v.pass && (a.state != awaited || a.id <= decided)
		if vanished || travelled && a.id == 0 && a != g.instance {
			a.end(reason)
		}
	}
}

func (g *Game) arrive() {
	var actors []*Actor
	for i := 0; i < len(g.view.arrivals) && !g.closed; i++ {
		life := &g.view.arrivals[i]
		a := g.replicated[life.ID]
		if a == nil {
			a = g.rebuild(life)
		} else {
			a.attach(life)
			g.seatActor(a, life)
		}
		actors = append(actors, a)
	}
	for _, original := range g.view.originals {
		if original.id == 0 && !original.role && !g.closed {
			a := g.newActor(original.class, g.config.Classes[original.class], original.transform)
			a.duplicate(original)
			actors = append(actors, a)
		}
	}
	g.view.originals = nil
	begin(actors...)
}

// rebuild makes the actor of an entity that this peer did not spawn.
func (g *Game) rebuild(life *gameplaydata.Life) *Actor {
	name := life.Class.String()
	class, err := g.config.Classes.find(name)
	if err != nil && name != "" {
		g.warn(fmt.Errorf("gameplay: the actor of entity %v has no components: %w", life.Body, err))
	}
	class.Replicated = true
	a := g.newActor(name, class, core.DefaultTransform())
	a.state, a.seen, g.replicated[life.ID] = initializing, g.view.pass, a
	a.attach(life)
	g.seatActor(a, life)
	if i := slices.IndexFunc(g.view.originals, func(o *Actor) bool { return o.id == a.id }); i >= 0 {
		a.duplicate(g.view.originals[i])
	} else if life.Level != 0 {
		a.stages(StageLoaded, StageLoaded)
	} else {
		a.stages(StageSpawned, StageConstruct)
	}
	return a
}

func (a *Actor) duplicate(original *Actor) {
	a.state, a.original, a.transform, a.lifespan = initializing, original, original.transform, original.lifespan
	a.stages(StageDuplicated, StageDuplicated)
}

// rule loads the first level, keeps the mode, and gives each taken seat a state.
func (g *Game) rule(decided uint64) {
	if g.outbox.change <= decided {
		g.outbox.change = 0
	}
	if g.mayDecide() == nil && g.view.visit == 0 && g.outbox.change == 0 {
		g.warn(g.ChangeLevel(g.config.Level))
	}
	rules := func() bool { return g.mayDecide() == nil && g.outbox.change == 0 }
	g.keep(&g.mode, rules() && g.config.Mode != "", g.config.Mode, modeOrder, nil)
	if !rules() {
		return
	}
	unseated := g.world.Sync.Seats().Taken
	for _, p := range g.players {
		unseated &^= 1 << p.seat
	}
	for seat := uint8(0); unseated>>seat != 0; seat++ {
		if unseated>>seat&1 != 0 && g.seating[seat].Ref().Get() == nil {
			var err error
			g.seating[seat], err = g.spawnState(g.config.PlayerState, &core.Player{Seat: seat})
			g.warn(err)
		}
	}
}
