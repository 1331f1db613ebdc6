package replicate

import (
	"cmp"
	"slices"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/gameplaydata"
	"github.com/ecsgen/ecsgen/projectile/actor/bindingdata"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/fifo"
)

// Actors' hooks must run once and in order, which datagrams cannot promise. So the records
// that they come from travel in the actor log: the host notes who sees each one (this file),
// sends a client its share reliably (actors_send.go), and the client writes each update's
// records into its world together (actors_show.go). Package gameplay then reads them as it
// does under lockstep.

// actorLogRecords are never sent as state, whatever the schema marks.
var actorLogRecords = []string{"gameplay.Life", "gameplay.Ledger", "core.Match", "binding.Report", "binding.Counters"}

func inActorLog(s *desc.Schema, r *desc.Record) bool {
	return s.Module("gameplay") != nil && slices.Contains(actorLogRecords, r.Name)
}

// loggedSeconds is how long a host keeps a report or an ended life for a player who
// reconnects, and how far a client may be behind.
const loggedSeconds = 60

// actorModules are a world's views. Each is nil if the schema lacks that module.
type actorModules struct {
	gameplay *gameplaydata.World
	binding  *bindingdata.World
}

func bindActorModules(w *ecs.World) (m actorModules) {
	if w.Schema().Module("gameplay") != nil {
		m.gameplay = gameplaydata.Bind(w)
	}
	if m.gameplay != nil && w.Schema().Fragment("binding.Report") != nil {
		m.binding = bindingdata.Bind(w)
	}
	return m
}

// An actorLog is what the host has to tell of actors. Its ticks are the session's, so for a
// client they never go back.
type actorLog struct {
	actorModules
	lives []*life
	byID  map[uint64]*life
	// reports before the number judged have their whole audience.
	reports fifo.Queue[report]
	judged  uint64
	status  status
	// phases is the world's count of changes of phase after the last tick.
	phases uint64

	// named lists the entities that go with one client's records, and message is those records.
	named   []*ghost
	message []byte
}

// A status is the part of the gameplay module's singletons that a client gets.
type status struct {
	match  core.Match
	ledger gameplaydata.Ledger
}

// A life is an actor. Who has seen it once is told of its end, wherever that is.
type life struct {
	gameplaydata.Life
	audience viewers
	// born and died stand for Born and Died. changed is the last tick that changed the record,
	// and found the last after which the world had it.
	born, died, changed, found uint64
	// start is set until the actor's first update, which its entity may not live to see.
	start *start
}

// A start is what decides who sees an actor, as it was after the actor's first tick.
type start struct {
	at             detmath.Vec3
	everywhere     bool
	owner, allowed viewers
	// parent is what it is attached to, and so is seen or hidden with, or none.
	parent ecs.Entity
}

// A report is an event of a bound projectile. Its audience is settled in the next update.
type report struct {
	bindingdata.Report
	audience viewers
}

// viewers is a set of seats, in which [ecs.Host] stands for the spectators.
type viewers struct {
	seats      uint64
	spectators bool
}

func (v viewers) has(seat ecs.Seat) bool {
	return v.seats>>seat&1 != 0 || seat == ecs.Host && v.spectators
}

func (v *viewers) add(seat ecs.Seat) {
	v.seats |= 1 << seat
	v.spectators = v.spectators || seat == ecs.Host
}

func newActorLog(w *ecs.World) actorLog {
	return actorLog{actorModules: bindActorModules(w), byID: map[uint64]*life{}}
}

// logActors notes what the last tick did, after h.Tick() has counted it.
func (h *host) logActors() {
	log := &h.actors
	if log.gameplay == nil {
		return
	}
	h.logLives()
	h.logReports()

	ledger, told := log.gameplay.Ledger(), &log.status.ledger
	recent := uint64(len(ledger.Recent))
	first := max(log.phases, max(ledger.Phases, recent)-recent)
	told.Phases += first - log.phases
	for n := first; n < ledger.Phases; n++ {
		told.Recent[told.Phases%recent] = ledger.Recent[n%recent]
		told.Phases++
	}
	log.phases, log.status.match = ledger.Phases, *log.gameplay.Core.Match()
}

func (h *host) logLives() {
	log := &h.actors
	known := len(log.lives)
	for row := range log.gameplay.Lives().Rows() {
		record := row.Life()
		l := log.byID[record.ID]
		// After a restore, an ID may be another actor's, or an ended actor's once more.
		if l == nil || l.Born != record.Born || l.Class != record.Class || l.Died != 0 && record.Died == 0 {
			l = &life{born: min(record.Born, h.Tick()), changed: h.Tick()}
			log.lives, log.byID[record.ID] = append(log.lives, l), l
		}
		if record.Died != 0 && l.died == 0 {
			l.died, l.changed = h.Tick(), h.Tick()
		}
		l.Life, l.found = record, h.Tick()
	}
	scanned := false
	for _, l := range log.lives[known:] {
		if l.Born != h.world.Tick() { // it came with a save
			continue
		}
		if !scanned && h.limited() {
			h.interest.collect()
			h.interest.refreshFamily()
			scanned = true
		}
		l.start = h.startOf(l.Body)
	}
}

// limited reports whether anything can be out of a client's view.
func (h *host) limited() bool { return h.config.ViewRadius > 0 || h.config.Visible != nil }

func (h *host) startOf(body ecs.Entity) *start {
	s := &start{everywhere: true, allowed: viewers{^uint64(0), true}}
	if !h.limited() {
		return s
	}
	if !h.world.Alive(body) { // it ended in its first tick, and so was never anywhere
		return nil
	}
	en := h.registry.entryOf(body)
	s.at, s.everywhere, s.owner.seats = en.at, !en.placed || en.always, h.ownerBit(body)
	if h.interest.family.any {
		s.parent = h.interest.attachedTo(body)
	}
	if visible := h.config.Visible; visible != nil {
		s.allowed = viewers{spectators: h.config.Spectators > 0 && visible(ecs.Host, body)}
		for seat := range ecs.Seat(ecs.MaxSeats) {
			if h.core.Seats().Taken>>seat&1 != 0 && visible(seat, body) {
				s.allowed.add(seat)
			}
		}
	}
	return s
}

// ownerBit returns the seat that last owned an entity, which may be dead, as a set.
func (h *host) ownerBit(e ecs.Entity) uint64 {
	if i := int(e.Index()); !e.IsZero() && i < len(h.registry.entries) && h.registry.entries[i].entity == e {
		return 1 << h.registry.entries[i].owner & h.core.Seats().Taken
	}
	return 0
}

func (h *host) logReports() {
	log := &h.actors
	if log.binding == nil {
		return
	}
	first := log.reports.End()
	for row := range log.binding.Reports().Rows() {
		if row.ReportTick()+1 == h.world.Tick() {
			r := report{Report: row.Report()}
			r.Tick, r.audience.seats = h.Tick()-1, h.ownerBit(r.Impact.Projectile)|h.ownerBit(r.Impact.Victim)
			log.reports.Push(r)
		}
	}
	slices.SortFunc(log.reports.From(first), func(a, b report) int { return cmp.Compare(a.Serial, b.Serial) })
}

// showActors adds a seat to the audience of all that the last look saw: an actor's entity, its
// projectile, or an event of that. r is nil for a player who is away.
func (h *host) showActors(seat ecs.Seat, r *remote) {
	log := &h.actors
	for _, l := range log.lives {
		if !l.audience.has(seat) && h.seesLife(seat, l) {
			l.audience.add(seat)
		}
	}
	if log.binding == nil {
		return
	}
	for row := range log.binding.Bindings().Rows() {
		if h.interest.seenID(row.Entity().Bits()) != 0 {
			log.reveal(row.Binding().Key.Actor, seat)
		}
	}
	fresh := log.reports.From(log.judged)
	for i := range fresh {
		if report := &fresh[i]; report.audience.has(seat) || h.seesImpact(seat, r, &report.Impact) {
			report.audience.add(seat)
			log.reveal(report.Key.Actor, seat)
		}
	}
}

func (log *actorLog) reveal(actor uint64, seat ecs.Seat) {
	if l := log.byID[actor]; l != nil {
		l.audience.add(seat)
	}
}

func (h *host) seesLife(seat ecs.Seat, l *life) bool {
	if s := l.start; s != nil && !h.world.Alive(l.Body) {
		near := s.everywhere || h.interest.inRange(s.at)
		if !s.parent.IsZero() {
			near = h.interest.seenID(s.parent.Bits()) != 0
		}
		return s.owner.has(seat) || near && s.allowed.has(seat)
	}
	return l.died == 0 && h.interest.seenID(l.Body.Bits()) != 0
}

func (h *host) seesImpact(seat ecs.Seat, r *remote, impact *bindingdata.Impact) bool {
	saw := func(e ecs.Entity) bool {
		return h.interest.seenID(e.Bits()) != 0 || r != nil && h.witnessed(r, e) != nil
	}
	switch {
	case !h.interest.inRange(impact.Point):
		return false
	case h.config.VisiblePlace != nil:
		return h.config.VisiblePlace(seat, impact.Point)
	default: // a game that has no rule for places hides a place by hiding what is there
		return h.config.Visible == nil || saw(impact.Projectile) || saw(impact.Victim)
	}
}

// settleActors ends an update. It looks for the players who are away, so that they hear what
// they missed when they return, and drops the records that nobody needs.
func (h *host) settleActors() {
	log := &h.actors
	if log.gameplay == nil {
		return
	}
	away, toldTick, toldReports := h.core.Seats().Taken&^(1<<h.peer.Seat), h.Tick(), log.reports.End()
	for _, r := range h.remotes {
		away &^= 1 << r.Seat
		toldTick, toldReports = min(toldTick, r.actors.tick), min(toldReports, r.actors.report)
	}
	for seat := ecs.Seat(0); away>>seat != 0; seat++ {
		if away>>seat&1 != 0 {
			h.interest.look(seat)
			h.showActors(seat, nil)
		}
	}

	log.lives = slices.DeleteFunc(log.lives, func(l *life) bool {
		l.start = nil
		if l.found >= toldTick || l.died != 0 && l.died+loggedSeconds*h.session.second() >= h.Tick() {
			return false
		}
		if log.byID[l.ID] == l {
			delete(log.byID, l.ID)
		}
		for _, r := range h.remotes {
			delete(r.actors.lives, l)
		}
		return true
	})
	log.judged = log.reports.End()
	for log.reports.First() < toldReports && log.reports.Front().Tick+loggedSeconds*h.session.second() < h.Tick() {
		log.reports.Take(1)
	}
}

// vacate keeps a seat's next player from learning what the last one saw.
func (log *actorLog) vacate(seat ecs.Seat) {
	for _, l := range log.lives {
		l.audience.seats &^= 1 << seat
	}
	reports := log.reports.All()
	for i := range reports {
		reports[i].audience.seats &^= 1 << seat
	}
}
