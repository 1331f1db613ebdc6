package inspect

import (
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/inspect/internal/view"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// An Inspector is the page of a running game, as an [http.Handler] for any path.
//
// It touches the game only inside [Inspector.Poll] and [Inspector.MayStep], which copy the
// world when the page has asked for it, and make its edits. Requests read that copy. Both methods work on a
// nil Inspector, so a game can make one only if a flag asks for it.
type Inspector struct {
	config   config
	id       string
	schedule *schedule.Schedule
	world    *ecs.World
	// A request waits for the game's loop for patience. The copy is kept, and stages are
	// timed, for linger after the page last asked.
	patience, linger time.Duration

	// These belong to the game's goroutine. profile is nil while nobody looks.
	profile *schedule.Profile
	looked  time.Time

	wanted atomic.Bool
	gate   gate
	// ordering counts the requests that have an order.
	ordering atomic.Int32
	orders   chan order

	// mu guards the rest. The game only ever tries it.
	mu     sync.Mutex
	copy   *ecs.World
	view   *view.World
	report gameStatus
	times  *schedule.Profile
	// fresh is closed by the next copy, which has been wanted since asked, and is not asked for before rested.
	fresh         chan struct{}
	asked, rested time.Time
}

// New returns an inspector of the schedule's world. If a lockstep or state sync session is
// installed on the schedule, before or after, the page shows its figures. It is then
// read-only, unless the session plays alone on transport.NewSolo.
func New(s *ecs.Schedule, options ...Option) *Inspector {
	return &Inspector{
		config: configure(options), id: newID(), schedule: (*schedule.Schedule)(s), world: s.World(),
		patience: time.Second, linger: 10 * time.Second, orders: make(chan order),
	}
}

// ServeHTTP serves the page and answers it.
func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) { in.config.serve(in, w, r) }

// Poll lets the page see the world. Call it once in each turn of the game's loop, between
// ticks, on the goroutine that steps. It never waits, and while nobody looks it neither
// allocates nor reads the clock.
func (in *Inspector) Poll() {
	if in == nil {
		return
	}
	(*store.World)(in.world).MustBeIdle("Poll")
	if in.ordering.Load() > 0 {
		in.takeOrder()
	}
	if in.profile != nil || in.wanted.Load() {
		in.attend()
	}
}

// MayStep is [Inspector.Poll] for a loop that the page may pause, and if it is offline, edit. Call it before each tick, and
// run the tick only if it returns true; keep calling it, at the loop's usual pace, while it
// does not. With a session it always returns true: one that plays alone pauses by itself.
func (in *Inspector) MayStep() bool {
	if in == nil {
		return true
	}
	driver := in.schedule.Driver()
	in.gate.offer(driver == nil || !driver.Shared())
	in.Poll()
	return driver != nil || in.gate.pass()
}

func (in *Inspector) attend() {
	now, wanted := time.Now(), in.wanted.Load()
	if !wanted && now.Sub(in.looked) < in.linger || !in.mu.TryLock() {
		return
	}
	defer in.mu.Unlock()
	if wanted {
		in.capture(now)
		return
	}
	in.schedule.SetProfile(nil)
	in.profile, in.times, in.copy, in.view = nil, nil, nil, nil
}

func (in *Inspector) capture(now time.Time) {
	if in.copy == nil {
		in.copy, in.profile, in.times = in.world.Clone(), in.schedule.NewProfile(), &schedule.Profile{}
	} else {
		in.copy.CopyFrom(in.world)
	}
	in.schedule.SetProfile(in.profile)
	in.times.CopyFrom(in.profile)
	in.view = view.Of(in.copy, in.world)
	in.report = gameStatus{ReadOnly: in.whyReadOnly(), Replay: in.playing()}
	if driver := in.schedule.Driver(); driver != nil {
		in.gate.offer(!driver.Shared())
		driver.SetGate(in.gate.pass)
		in.report.Network = cardsOf(driver.Figures())
	}
	// However large the world and however many pages are open, copying takes at most a tenth of the loop's time.
	in.looked, in.rested = now, now.Add(10*time.Since(now))
	in.wanted.Store(false)
	close(in.fresh)
}
