package projectile

import (
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/limits"
	"github.com/ecsgen/ecsgen/projectile/internal/tuning"
	"github.com/ecsgen/ecsgen/projectile/internal/views"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/support"
)

func (m systems) Launch(s views.LaunchSystem) {
	s.RemoveLaunchBatch(s) // first, so that it moves whole tables and the additions need not carry the wide fragment
	for c := range s.Chunks() {
		m.launcher.launch(s, c, s.Targets().Gathered(support.Streak(s.System))) //ecsgen:allow outside it is scratch memory
	}
}

// A launcher starts the rows of a chunk on all workers, and then announces them in order on one.
type launcher struct {
	system  views.LaunchSystem
	columns launchColumns
	known   tuning.Positions
	// Rows [lo, hi) are in hand.
	lo, hi int
	// These are by row, from lo. Only a projectile of that mode has a glide or a homing.
	outcomes []launchOutcome
	glides   []pd.Glide
	homings  []pd.Homing
	// part is startPart, kept so that sharing it allocates once.
	part func(int)
}

// launchColumns are a chunk's slices. They are taken before the parts begin, since taking one marks its rows.
type launchColumns struct {
	entities ecs.ReadOnly[ecs.Entity]
	launches []pd.Launch
	shots    []pd.Shot
	at       placements
	flight   flights
	progress progresses
	extras   extras
}

// A launchOutcome is what is left to do for a row. The report of a refused one is its Died.
type launchOutcome struct {
	report                           pd.Spawned
	mode                             pd.Mode
	refused, ignores, survives, aims bool
}

const (
	// launchWindow bounds the memory of outcomes. It is part of the simulation: a refused
	// projectile is gone for the look-ups of later windows.
	launchWindow = 16384
	launchRows   = 256
)

func (l *launcher) launch(s views.LaunchSystem, c views.LaunchChunk, known tuning.Positions) {
	if n := min(c.Len(), launchWindow); n > len(l.outcomes) {
		room := min(max(2*n, 64), launchWindow)
		l.outcomes, l.glides, l.homings, l.part = make([]launchOutcome, room), make([]pd.Glide, room), make([]pd.Homing, room), l.startPart
	}
	l.system, l.known = s, known
	l.columns = launchColumns{c.Entities(), c.Launch(), c.Shot(), placementsOf(c.Transform()), flightsOf(c.Flight()), progressesOf(c.Progress()), extrasOf(c)}
	rewinds := !c.HasSender() && s.Histories().Count() > 0
	for l.lo = 0; l.lo < c.Len(); l.lo = l.hi {
		l.hi = min(l.lo+launchWindow, c.Len())
		support.Share(s.System, (l.hi-l.lo+launchRows-1)/launchRows, l.part)
		for i := range l.hi - l.lo {
			l.announce(i)
		}
		if rewinds {
			l.addSenders()
		}
	}
}

// startPart writes only its own rows, and of their Transform not the position, which others look up.
func (l *launcher) startPart(part int) {
	s, c := l.system, &l.columns
	gravity, rate := s.Gravity().Acceleration, float64(s.TickRate())
	entities, launches, shots, at, flight, progress, extras := c.entities, c.launches, c.shots, &c.at, &c.flight, &c.progress, &c.extras
	var checked limits.Check
	first := l.lo + part*launchRows
	for i := first; i < min(first+launchRows, l.hi); i++ {
		st := start{launch: &launches[i], at: at.get(i), shot: shots[i], flight: flight.get(i), gravity: gravity, rate: rate}
		p := &st.launch.Params
		if !p.Instigator.IsZero() {
			st.shot.Instigator = p.Instigator
		}
		st.shot.Mode = st.mode()
		out := &l.outcomes[i-l.lo]
		*out = launchOutcome{}
		report := &out.report
		report.Projectile, report.Instigator, report.Template = entities[i], st.shot.Instigator, st.shot.Template
		checked.Transform(&st.at)
		checked.Body(&st.shot, &st.flight)
		checked.Launch(st.launch, st.shot.Mode)
		extras.check(&checked, i)
		if len(checked.Take()) > 0 || st.shot.Mode > pd.ModeTracking {
			out.refused, report.Reason = true, pd.ReasonInvalid
			continue
		}
		target, found := l.known.Of(p.TargetEntity)
		if !found {
			target, found = s.TransformPosition(p.TargetEntity)
		}
		st.locate(target, found)
		report.Point, report.Reason = st.at.Position, l.setOff(i-l.lo, entities[i], &st)
		if out.refused = report.Reason == pd.ReasonUnreachable && !st.launch.Ballistic.Farthest; out.refused {
			continue
		}
		size, damage := st.multipliers()
		st.shot.Damage *= damage
		st.flight.Radius *= size
		st.shot.Team = team(s, &st)
		report.Damage, report.Normal = st.shot.Damage, st.heading()
		extras.apply(i, size, damage, report.Normal)
		progress.set(i, st.progress())
		shots[i] = st.shot
		flight.set(i, st.flight)
		at.scale.set(i, st.at.Scale.Scale(size))
		out.mode, out.ignores, out.aims = st.shot.Mode, p.Ignore.Len() > 0, !st.followed.IsZero()
		out.survives = survivesHits(st.shot.Ends, extras.pierces != nil)
	}
}

// setOff starts the movement of a projectile's mode.
func (l *launcher) setOff(row int, e ecs.Entity, st *start) pd.Reason {
	switch st.shot.Mode {
	case pd.ModeStatic:
		st.flight.Velocity = vec{}
	case pd.ModeInterped:
		random := l.system.RandomFor(e)
		l.glides[row] = st.glide(&random)
	case pd.ModeTracking:
		l.homings[row] = st.homing(uint32(l.system.Tick()))
	default:
		return st.throw()
	}
	st.flight.GravityScale = 0
	return pd.ReasonLaunch
}

func (l *launcher) announce(row int) {
	s, out := l.system, &l.outcomes[row]
	e := out.report.Projectile
	if out.refused {
		s.EmitDied(pd.Died(out.report))
		s.Despawn(e)
		l.known.Forget(e)
		return
	}
	switch out.mode {
	case pd.ModeInterped:
		s.AddGlide(e, l.glides[row])
	case pd.ModeTracking:
		s.AddHoming(e, l.homings[row])
	}
	if out.ignores {
		var ignoring pd.Ignoring
		ignoring.Entities.Assign(l.columns.launches[l.lo+row].Params.Ignore.Slice()...)
		s.AddIgnoring(e, ignoring)
	}
	if out.survives {
		s.AddVictims(e, pd.Victims{})
	}
	s.EmitSpawned(out.report)
}

func team(s views.LaunchSystem, st *start) uint8 {
	if given := st.launch.Params.Team; given != 0 {
		return given
	}
	if st.shot.Team != 0 {
		return st.shot.Team
	}
	inherited, _ := s.ColliderTeam(st.shot.Instigator)
	return inherited
}
