package strategy

import (
	"errors"

	"github.com/ecsgen/ecsgen/examples/strategy/game"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
)

const (
	// orderPeriod is the ticks between a bot's orders to one squad.
	orderPeriod = 12 * TickRate
	// campaign is the ticks for which it sends a squad to one side of its land.
	campaign = 2 * orderPeriod
)

var (
	soldier = ecs.TemplateNamed("game.Soldier")
	scout   = ecs.TemplateNamed("game.Scout")
	tank    = ecs.TemplateNamed("game.Tank")
	tower   = ecs.TemplateNamed("game.Tower")
)

// A Bot plays a seat by commands, as a player does. It keeps each squad full, sends it to meet the enemy and builds towers.
type Bot struct {
	Seat     ecs.Seat
	moves    []game.Move
	recruits []game.Recruit
	builds   []game.Build
}

// Play adds the bot's commands for the world's next tick to a frame.
func (b *Bot) Play(w *game.World, frame *ecs.Frame) {
	b.think(w)
	add(frame, b.Seat, b.recruits)
	add(frame, b.Seat, b.builds)
	add(frame, b.Seat, b.moves)
}

// Send is Play for the player of a session.
func (b *Bot) Send(w *game.World, s session.Session) error {
	b.think(w)
	return errors.Join(send(s, b.recruits), send(s, b.builds), send(s, b.moves))
}

func add[T ecs.Command](frame *ecs.Frame, seat ecs.Seat, commands []T) {
	for _, command := range commands {
		ecs.AddCommand(frame, seat, command)
	}
}

func send[T ecs.Command](s session.Session, commands []T) (err error) {
	for _, command := range commands {
		err = errors.Join(err, session.Send(s, command))
	}
	return err
}

func (b *Bot) think(w *game.World) {
	b.moves, b.recruits, b.builds = b.moves[:0], b.recruits[:0], b.builds[:0]
	for r := range w.Bases().Rows() {
		base, home := r.Entity(), r.TransformPosition()
		due := w.Tick() == 1 || (w.Tick()+137*uint64(base.Index()))%orderPeriod == 0
		if r.OwnerSeat() != uint8(b.Seat) || !due {
			continue
		}
		random := detmath.Stream(0, w.Tick(), base.Bits())
		aside := detmath.Vec3{X: random.Range(-4, 4), Y: random.Range(-4, 4)}
		order := game.Move{To: front(home, w.Tick()).Add(aside)}
		for e := range w.Members(base) {
			order.Units.Append(e)
		}
		b.moves = append(b.moves, order)
		b.reinforce(base, game.SquadSize-order.Units.Len())
		if random.IntN(4) == 0 {
			corner := detmath.Vec3{X: float32(random.IntN(2)*18 - 9), Y: float32(random.IntN(2)*18 - 9)}
			b.builds = append(b.builds, game.Build{Kind: tower, At: home.Add(corner)})
		}
	}
}

// front returns the middle of one side of a barracks's plot. The neighbour on that side chooses the same place.
func front(home detmath.Vec3, tick uint64) detmath.Vec3 {
	along := &home.X
	if tick/campaign%2 == 1 {
		along = &home.Y
	}
	if detmath.ToInt[int32](*along/plot)%2 == 0 {
		*along += plot / 2
	} else {
		*along -= plot / 2
	}
	return home
}

// reinforce orders so many recruits: soldiers, with a tank for every 12 and a scout for every 25.
func (b *Bot) reinforce(base ecs.Entity, count int) {
	if count > 0 {
		b.recruits = append(b.recruits,
			game.Recruit{Barracks: base, Kind: tank, Count: uint8(count / 12)},
			game.Recruit{Barracks: base, Kind: scout, Count: uint8(count / 25)},
			game.Recruit{Barracks: base, Kind: soldier, Count: uint8(count - count/12 - count/25)})
	}
}
