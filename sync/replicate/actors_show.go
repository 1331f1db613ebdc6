package replicate

import (
	"maps"
	"slices"

	"github.com/ecsgen/ecsgen/generated/gameplaydata"
	"github.com/ecsgen/ecsgen/projectile/actor/bindingdata"
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	demos "github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/internal/fifo"
)

// An actorMirror writes a client's share of the actor log into its world.
type actorMirror struct {
	actorModules
	// The entries and commits wait for their stamp. A forgotten life has only its ID.
	lives   fifo.Queue[gameplaydata.Life]
	reports fifo.Queue[bindingdata.Report]
	commits fifo.Queue[commit]

	// shownLives is by actor ID, and nil until the first commit is shown.
	shownLives   map[uint64]shownRecord
	shownReports fifo.Queue[shownRecord]
}

// A commit has the ends of its entries in their queues.
type commit struct {
	status
	stamp, lives, reports uint64
}

type shownRecord struct {
	entity ecs.Entity
	body   NetworkID
	// until is the stamp at which it is despawned, or 0.
	until uint64
}

const (
	// maxActorEntries bounds the entries that wait, to about 32 MiB.
	maxActorEntries = 1 << 18
	// shownSeconds is how long a report or an ended life stays in the world for the game to read.
	shownSeconds = 10
)

func (m *actorMirror) take(payload []byte) bool {
	r := blit.NewReader(payload)
	for r.Len() > 0 && r.Err() == nil {
		if m.gameplay == nil || m.lives.Len()+m.reports.Len()+m.commits.Len() > maxActorEntries {
			return false
		}
		switch kind := r.Uint8(); {
		case kind == entryLife:
			var life gameplaydata.Life
			life.ReadBlit(&r)
			m.lives.Push(life)
		case kind == entryForget:
			m.lives.Push(gameplaydata.Life{ID: r.Uvarint()})
		case kind == entryReport && m.binding != nil:
			var report bindingdata.Report
			report.ReadBlit(&r)
			report.Serial = m.reports.End() + 1
			m.reports.Push(report)
		case kind == entryCommit:
			next := commit{stamp: r.Uvarint(), lives: m.lives.End(), reports: m.reports.End()}
			next.match.ReadBlit(&r)
			next.ledger.ReadBlit(&r)
			m.commits.Push(next)
		default:
			return false
		}
	}
	return r.Err() == nil
}

// takeNamed keeps the entities that go with the next records.
func (c *client) takeNamed(stamp uint64, r *blit.Reader) bool {
	confirmed, count := r.Uvarint(), r.Uvarint()
	if r.Err() != nil || !c.hasSent(confirmed) || c.decode(stamp, count, r.Rest()) != nil {
		return false
	}
	if stamp < c.horizon { // their ends may have come and been forgotten
		return true
	}
	for i := range c.records {
		c.keep(&c.records[i], stamp, confirmed)
	}
	c.prediction.outdated = true
	return true
}

// showActors shows the commits whose time has come.
func (c *client) showActors() {
	m, now := &c.actors, uint64(max(c.playback.time, 0))
	for m.commits.Len() > 0 && m.commits.Front().stamp <= now {
		first := m.shownLives == nil
		if first {
			m.clear()
		}
		c.showCommit(m.commits.Take(1)[0], now+shownSeconds*c.session.second())
		if first && !c.ending { // a game takes that one for history, so it must see it alone
			break
		}
	}
	for id, shown := range m.shownLives {
		if shown.until != 0 && shown.until <= now {
			c.world.Despawn(shown.entity)
			delete(m.shownLives, id)
		} else {
			m.gameplay.SetLifeBody(shown.entity, ecs.EntityFromBits(c.handleOf(uint64(shown.body))))
		}
	}
	for m.shownReports.Len() > 0 && m.shownReports.Front().until <= now {
		c.world.Despawn(m.shownReports.Take(1)[0].entity)
	}
}

// clear removes the records that the world had. They last until the first commit replaces
// them, so that actors go on through a reconnect.
func (m *actorMirror) clear() {
	w := m.gameplay
	old := slices.Collect(w.Entities(w.Lives()))
	if m.binding != nil {
		old = slices.AppendSeq(old, w.Entities(m.binding.Reports()))
	}
	for _, e := range old {
		w.Despawn(e)
	}
	m.shownLives = map[uint64]shownRecord{}
}

func (c *client) showCommit(next commit, until uint64) {
	m := &c.actors
	*m.gameplay.Core.Match(), *m.gameplay.Ledger() = next.match, next.ledger
	for _, life := range m.lives.Take(int(next.lives - m.lives.First())) {
		c.world.Despawn(m.shownLives[life.ID].entity)
		delete(m.shownLives, life.ID)
		if life.Born == 0 {
			continue
		}
		shown := shownRecord{body: NetworkID(life.Body.Bits())}
		if life.Died != 0 {
			shown.until = until
		}
		life.Body = ecs.Entity{}
		shown.entity = m.gameplay.SpawnRecord(gameplaydata.Record{Life: life})
		m.shownLives[life.ID] = shown
	}
	for _, report := range m.reports.Take(int(next.reports - m.reports.First())) {
		impact := &report.Impact
		impact.Projectile, impact.Instigator, impact.Victim = c.lastHandle(impact.Projectile), c.lastHandle(impact.Instigator), c.lastHandle(impact.Victim)
		m.shownReports.Push(shownRecord{entity: m.binding.SpawnNote(bindingdata.Note{Report: report}), until: until})
	}
}

// lastHandle returns the handle that an ID has or last had, which may be dead, or none.
func (c *client) lastHandle(id ecs.Entity) ecs.Entity {
	if r := c.replica(NetworkID(id.Bits())); r != nil {
		return r.latest
	}
	return ecs.Entity{}
}

// addActors adds to a demo the lives that are shown or are waiting, and leaves out the reports.
func (c *client) addActors(demo *demos.DemoWriter) {
	m := &c.actors
	if m.gameplay == nil {
		return
	}
	addLife := func(life gameplaydata.Life) { demo.Add(life.AppendBlit([]byte{kindActors, entryLife})) }
	addCommit := func(stamp uint64, s status) { demo.Add(s.appendCommit([]byte{kindActors}, stamp)) }
	for _, id := range slices.Sorted(maps.Keys(m.shownLives)) {
		life, _ := m.gameplay.Life(m.shownLives[id].entity)
		life.Body = ecs.EntityFromBits(uint64(m.shownLives[id].body))
		addLife(life)
	}
	if m.shownLives != nil {
		addCommit(0, status{*m.gameplay.Core.Match(), *m.gameplay.Ledger()})
	}
	commits := m.commits.All()
	for n := m.lives.First(); n <= m.lives.End(); n++ {
		for ; len(commits) > 0 && commits[0].lives == n; commits = commits[1:] {
			addCommit(commits[0].stamp, commits[0].status)
		}
		if n < m.lives.End() {
			addLife(m.lives.From(n)[0])
		}
	}
}
