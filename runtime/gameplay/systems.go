package gameplay

import (
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/gameplaydata"
	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay/internal/views"
)

// keptSeconds is how long the record of an actor outlasts it.
const keptSeconds = 10

// simulatedID is set in the ID of an actor that a level or a system spawned, so that
// it differs from the Number of every decision.
const simulatedID = 1 << 63

// NewSystems returns the systems of the module gameplay. Generated schedules call it.
func NewSystems() gameplaydata.Systems { return views.Implement(systems{}) }

type systems struct{}

func (systems) Decide(s views.DecideSystem) {
	d, ledger := decider{s: s}, s.Ledger()
	for _, c := range s.SeatChangedEvents() {
		if c.Change == syncdata.ChangeLeft {
			ledger.Sealed = s.Tick() + 1
			d.gather()
			d.end(gameplaydata.ReasonDestroyed, func(l gameplaydata.Life) bool { return l.Plays && l.Seat == c.Seat })
		}
	}
	for sender, c := range s.DecisionCommands() {
		if sender == ecs.Host && c.Number > ledger.Decided {
			ledger.Decided, ledger.Sealed = c.Number, s.Tick()+1
			d.run(&c)
		}
	}
}

func (systems) Census(s views.CensusSystem) {
	ledger, now := s.Ledger(), s.Tick()+1
	for r := range s.Rows() {
		switch died := r.LifeDied(); {
		case died == 0:
			if id, _ := s.ActorID(r.LifeBody()); id != r.LifeID() {
				r.SetLifeDied(now)
			}
		case died <= ledger.Sealed && now-died > keptSeconds*uint64(s.TickRate()):
			s.Despawn(r.Entity())
		}
	}
	for r := range s.Actors().Rows() {
		if r.ActorID() == 0 {
			life := newLife(ledger, now, 0, r.ActorClass())
			life.Body = r.Entity()
			life.Seat, life.Plays = s.PlayerSeat(life.Body)
			r.SetActorID(life.ID)
			s.SpawnRecord(gameplaydata.Record{Life: life})
		}
	}
	for r := range s.Pawns().Rows() {
		if pawn, _ := s.PlayerPawn(r.PossessionPlayer()); pawn != r.Entity() {
			s.RemovePossession(r.Entity())
		}
	}
}

// newLife makes up an ID if it is given 0.
func newLife(ledger *gameplaydata.Ledger, now, id uint64, class *core.ActorClass) gameplaydata.Life {
	ledger.Births++
	life := gameplaydata.Life{ID: id, Serial: ledger.Births, Born: now}
	if id == 0 {
		life.ID = simulatedID | ledger.Births
	}
	life.Class.Set(class.String())
	return life
}
