package replicate

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
)

// A message of kindActors is a run of entries, each of which is its kind and then these parts.
// An entity in a record is its network ID.
const (
	// entryLife: a gameplay.Life, which replaces any with that ID.
	entryLife = iota
	// entryForget: the ID of an actor that a restore has undone.
	entryForget
	// entryReport: a binding.Report.
	entryReport
	// entryCommit: the stamp at which the entries since the last commit take effect,
	// core.Match, and gameplay.Ledger, whose Sealed is the tick of that stamp.
	entryCommit
)

// actorBytes is about the most that one update adds to a client's reliable queue, and it adds
// nothing to one that holds as much. So any number of actors can be sent.
const actorBytes = 32 << 10

// An actorCursor is how much of the actor log one connection has been sent.
type actorCursor struct {
	lives map[*life]sentLife
	// report is the number of the next report, and tick that of the last update that sent all.
	report, tick uint64
	status       status
	// committed says that there has been a commit, and open that entries have followed it.
	committed, open bool
}

type sentLife struct {
	tick uint64
	// body stays while the entity is out of view, since it comes back with the same ID.
	body NetworkID
}

func (h *host) newActorCursor() actorCursor {
	return actorCursor{lives: map[*life]sentLife{}, report: h.actors.reports.First(), tick: h.Tick()}
}

// sendActors sends what the last look added to a client's share of the log, and returns the bytes.
func (h *host) sendActors(r *remote) (bytes int) {
	log, cursor := &h.actors, &r.actors
	if log.gameplay == nil {
		return 0
	}
	h.showActors(r.Seat, r)
	if h.Tick() > cursor.tick+loggedSeconds*h.session.second() {
		h.core.Net.Lose(r.Peer, "the client was not keeping up")
		return 0
	}
	for more := h.ending || h.core.Net.Backlog(r.Peer) < actorBytes; more; {
		log.message, log.named = append(log.message[:0], kindActors), log.named[:0]
		done := h.appendLives(r) && h.appendReports(r)
		cursor.open = cursor.open || len(log.message) > 1
		if done {
			h.appendCommit(cursor)
		}
		if len(log.message) > 1 {
			bytes += h.sendNamed(r) + len(log.message)
			h.core.Tell(r.Guest, log.message)
		}
		more = h.ending && !done // no later update can send the rest
	}
	return bytes
}

// appendLives reports whether the message had room for all.
func (h *host) appendLives(r *remote) bool {
	log, cursor := &h.actors, &r.actors
	for _, l := range log.lives {
		endSent := l.died != 0 && l.died <= cursor.tick && cursor.committed
		if !l.audience.has(r.Seat) || endSent || l.died != 0 && log.byID[l.ID] != l {
			continue
		}
		if len(log.message) > actorBytes {
			return false
		}
		sent, known := cursor.lives[l]
		if l.found < h.Tick() && l.died == 0 { // a restore has undone it
			if known {
				log.message = binary.AppendUvarint(append(log.message, entryForget), l.ID)
				delete(cursor.lives, l)
			}
			continue
		}
		body := cmp.Or(NetworkID(h.interest.seenID(l.Body.Bits())), sent.body)
		if known && sent.tick >= l.changed && body == sent.body {
			continue
		}
		h.nameFor(r, l.Body)
		record := l.Life
		record.Body, record.Born, record.Died = ecs.EntityFromBits(uint64(body)), l.born, l.died
		log.message = record.AppendBlit(append(log.message, entryLife))
		cursor.lives[l] = sentLife{h.Tick(), body}
	}
	return true
}

// appendReports reports whether the message had room for all.
func (h *host) appendReports(r *remote) bool {
	log := &h.actors
	for _, report := range log.reports.From(r.actors.report) {
		if len(log.message) > actorBytes {
			return false
		}
		r.actors.report++
		if !report.audience.has(r.Seat) {
			continue
		}
		impact := &report.Impact
		impact.Projectile, impact.Instigator, impact.Victim = h.nameFor(r, impact.Projectile), h.nameFor(r, impact.Instigator), h.nameFor(r, impact.Victim)
		report.Serial = 0 // it would count the hidden ones
		log.message = report.AppendBlit(append(log.message, entryReport))
	}
	return true
}

// appendCommit adds nothing if the client has nothing new to show.
func (h *host) appendCommit(cursor *actorCursor) {
	log := &h.actors
	if cursor.open || !cursor.committed || cursor.status != log.status {
		sealed := log.status
		sealed.ledger.Sealed = h.Tick()
		log.message = sealed.appendCommit(log.message, h.stamp)
	}
	cursor.tick, cursor.status, cursor.committed, cursor.open = h.Tick(), log.status, true, false
}

func (s *status) appendCommit(b []byte, stamp uint64) []byte {
	return s.ledger.AppendBlit(s.match.AppendBlit(binary.AppendUvarint(append(b, entryCommit), stamp)))
}

// nameFor returns an entity's ID in place of its handle, or none if the client may not see it.
// If the client may still lack the entity, that goes with the records.
func (h *host) nameFor(r *remote, e ecs.Entity) ecs.Entity {
	g := h.witnessed(r, e)
	if g == nil || g.dropped {
		return ecs.Entity{}
	}
	if !g.leaving && g.baseStamp == 0 {
		h.actors.named = append(h.actors.named, g)
	}
	return ecs.EntityFromBits(uint64(g.id))
}

// sendNamed sends the named entities reliably, so that no hook runs before its entities are there.
func (h *host) sendNamed(r *remote) (bytes int) {
	slices.SortFunc(h.actors.named, func(a, b *ghost) int { return cmp.Compare(a.id, b.id) })
	named, s := slices.Compact(h.actors.named), &h.codec.stream
	for len(named) > 0 {
		var l listing
		count := 0
		for s.Write(); count < len(named) && s.Len() < 8*actorBytes; count++ {
			g := named[count]
			en := &h.registry.entries[g.entity.Index()]
			h.news.view = h.codec.appendView(h.news.view[:0], en.state, g.owned, h.interest.seenID)
			whole := record{id: g.id, template: g.template, cause: h.causeOf(r, g), state: h.news.view}
			whole.still = whole.cause == cause{} // its owner must not take a new spawn to be at rest
			whole.owned, whole.carrier = g.owned, h.interest.carrierOf(r.Seat, g.entity.Index())
			h.codec.writeWhole(&l, &whole)
			// This is never acknowledged, so the datagrams must still bring the entity, and its end.
			g.dirty, g.announced, g.sends = true, true, g.sends+1
		}
		h.tell(r, append(peer.Numbers(h.session.buffer, kindNamed, h.stamp, r.inputs.next, uint64(count)), s.Bytes()...))
		bytes, named = bytes+len(h.session.buffer), named[count:]
	}
	return bytes
}
