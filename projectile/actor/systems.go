package actor

import (
	"slices"

	"github.com/ecsgen/ecsgen/projectile/actor/bindingdata"
	"github.com/ecsgen/ecsgen/projectile/actor/internal/views"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// keptSeconds is how long a report is kept, at least.
const keptSeconds = 10

// NewSystems returns the systems of the module binding. Generated schedules call it.
func NewSystems() bindingdata.Systems { return views.Implement(systems{}) }

type systems struct{}

// A link is a binding as one tick's orders leave it, which queries don't yet show.
type link struct {
	id         uint64
	projectile ecs.Entity
}

func (systems) Obey(s views.ObeySystem) {
	var links []link
	gathered, counters := false, s.Counters()
	for sender, o := range s.OrderCommands() {
		if sender != ecs.Host || o.Number <= counters.Ordered {
			continue
		}
		if !gathered {
			for r := range s.Rows() {
				links = append(links, link{r.Binding().Key.ID, r.Entity()})
			}
		}
		gathered, counters.Ordered = true, o.Number
		links = obey(s, &o, links)
	}
}

func obey(s views.ObeySystem, o *bindingdata.Order, links []link) []link {
	switch o.Verb {
	case bindingdata.VerbSpawn:
		t := new(ecs.Template)
		if s.CopyTemplate(t, o.Template) && t.ApplyOverrides(o.Overrides.Slice()) == nil {
			binding, _ := bindingdata.BindingKey.Get(t)
			binding.Key = o.Key
			bindingdata.BindingKey.Set(t, binding)
			return append(links, link{o.Key.ID, s.SpawnFrom(t)})
		}
	case bindingdata.VerbBind:
		if s.HasShot(o.Projectile) {
			s.AddBinding(o.Projectile, bindingdata.Binding{Key: o.Key})
			links = slices.DeleteFunc(links, func(l link) bool { return l.projectile == o.Projectile })
			return append(links, link{o.Key.ID, o.Projectile})
		}
	case bindingdata.VerbUnbind, bindingdata.VerbDespawn:
		for _, l := range links {
			if l.id == o.Key.ID && o.Verb == bindingdata.VerbUnbind {
				s.RemoveBinding(l.projectile)
			} else if l.id == o.Key.ID {
				s.Despawn(l.projectile)
			}
		}
	}
	return links
}

func (systems) Witness(s views.WitnessSystem) {
	for r := range s.Rows() {
		if tick := r.ReportTick(); tick < s.Ledger().Sealed && s.Tick()-tick > keptSeconds*uint64(s.TickRate()) {
			s.Counters().Forgotten = max(s.Counters().Forgotten, r.ReportSerial())
			s.Despawn(r.Entity())
		}
	}
	watched := s.Bindings().Count() > 0
	for range s.RemovedBinding() {
		watched = true
	}
	if !watched {
		return
	}
	for _, spawned := range s.SpawnedEvents() {
		report(s, bindingdata.Report{Impact: bindingdata.Impact(spawned), Spawned: true})
	}
	for _, hit := range s.HitEvents() {
		report(s, bindingdata.Report{Impact: bindingdata.Impact(hit)})
	}
	for _, died := range s.DiedEvents() {
		report(s, bindingdata.Report{Impact: bindingdata.Impact(died), Died: true})
	}
}

// report completes and keeps r, if its projectile is bound.
func report(s views.WitnessSystem, r bindingdata.Report) {
	projectile := r.Impact.Projectile
	b, bound := s.Binding(projectile)
	if !s.Alive(projectile) { // it was refused at launch, or the game despawned it
		for e, last := range s.RemovedBinding() {
			if e == projectile {
				b, bound = last, true
			}
		}
	}
	if bound && (b.Own || !r.Spawned) {
		s.Counters().Reported++
		r.Key, r.Serial, r.Tick = b.Key, s.Counters().Reported, s.Tick()
		s.SpawnNote(bindingdata.Note{Report: r})
	}
}
