package kitchen

import (
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// systems fold all that they see into the state.
type systems struct{ idle func() }

type row interface {
	HeatValue() uint32
	SeenSum() uint32
	SetSeenSum(uint32)
}

func read[R row](rows func(func(R) bool)) {
	for r := range rows {
		r.SetSeenSum(r.SeenSum()*31 + r.HeatValue())
	}
}

func (systems) Read1(s Read1System)                 { read(s.Rows()) }
func (systems) Read2(s Read2System)                 { read(s.Rows()) }
func (systems) Read3(s Read3System)                 { read(s.Rows()) }
func (systems) Read4(s Read4System)                 { read(s.Rows()) }
func (systems) Read5(s Read5System)                 { read(s.Rows()) }
func (systems) Read6(s Read6System)                 { read(s.Rows()) }
func (systems) Read12(s Read12System)               { read(s.Rows()) }
func (systems) ReadSometimes(s ReadSometimesSystem) { read(s.Rows()) }
func (systems) ReadIf(s ReadIfSystem)               { read(s.Rows()) }
func (systems) ReadChanged(s ReadChangedSystem)     { read(s.Rows()) }

func (systems) ReadByHandle(s ReadByHandleSystem) {
	heat, _ := s.HeatValue(s.Stove().Last)
	for r := range s.Rows() {
		r.SetSeenSum(r.SeenSum()*31 + heat)
	}
}

func (systems) ReadByQuery(s ReadByQuerySystem) {
	var heat uint32
	for c := range s.All().Chunks() {
		heat += c.Heat().Value()[c.Len()-1]
	}
	for r := range s.Rows() {
		r.SetSeenSum(r.SeenSum()*31 + heat)
	}
}

func (y systems) Idle(IdleSystem) {
	if y.idle != nil {
		y.idle()
	}
}

func (systems) Rest(RestSystem) {}

func (systems) Query(s QuerySystem) {
	for r := range s.Rows() {
		s.Log().Sum += r.HeatValue()
	}
}

func (systems) LookUp(s LookUpSystem) {
	heat, _ := s.HeatValue(s.Stove().Last)
	s.Log().Sum += heat
}

func (systems) TurnUp(s TurnUpSystem) { s.Stove().Power++ }

func (systems) Spawn(s SpawnSystem) { s.SpawnPot(Pot{}) }

// Tag takes a row out of the large table, and on the next tick puts it back.
func (systems) Tag(s TagSystem) {
	if e := s.Stove().Last; !s.RemoveMark(e) {
		s.AddMark(e)
	}
}

func newWorld(workers int) *World {
	w := NewWorld(ecs.WithWorkers(workers))
	const rows = 10_001
	w.SpawnStoneBatch(Stone{}, rows)
	for i := range uint32(rows) {
		w.Stove().Last = w.SpawnPot(Pot{Heat: Heat{Value: i}})
	}
	return w
}

// An observer has every system finish before the next begins.
func TestWaitingKernelsGiveTheResultOfRunningInTurnOnAnyWorkers(t *testing.T) {
	for _, workers := range []int{1, 2, 8} {
		got, want := newWorld(workers), newWorld(1)
		together, inTurn := NewSchedule(got, systems{}), NewSchedule(want, systems{})
		inTurn.Observe(func(*desc.System) {})
		for tick := range 6 {
			together.Step()
			if inTurn.Step(); got.Checksum() != want.Checksum() {
				t.Fatalf("%d workers, tick %d: %v", workers, tick, ecs.Diff(got.World, want.World))
			}
		}
	}
}

func TestAKernelWaitsWhereNothingDeclaredCanTell(t *testing.T) {
	w := newWorld(1)
	var during uint32
	NewSchedule(w, systems{idle: func() { during, _ = w.HeatValue(w.Stove().Last) }}).Step()
	if during != 10_000 {
		t.Errorf("the last pot had heat %d before the parallel system, want its first value", during)
	}
}

func TestResetForgetsTheKernelsThatAPanicLeftWaiting(t *testing.T) {
	got, want := newWorld(1), newWorld(1)
	broken := NewSchedule(got, systems{idle: func() { panic("a fault of the game") }})
	func() {
		defer func() { _ = recover() }()
		broken.Step()
	}()
	for _, w := range []*World{got, want} {
		w.Reset()
		w.SpawnPot(Pot{})
		NewSchedule(w, systems{}).Step()
	}
	if got.Checksum() != want.Checksum() {
		t.Error(ecs.Diff(got.World, want.World))
	}
}
