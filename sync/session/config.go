package session

import (
	"io"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/model"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// Config is the part of a session's settings that every model has. Host and clients can
// share one: each ignores the other's part.
type Config struct {
	// Input samples the local player; make it with [Sample]. A dedicated host and a
	// spectator need none, and nor does a schema without input.
	Input Sampler
	// OnTick, if set, is called when the world has run a tick for the first time, with the
	// frame that it ran, which under rollback may be a guess. A state-sync client calls it
	// once in each update that shows a later tick, with an empty frame. It must not change
	// the world or the frame, or keep the frame.
	OnTick func(tick uint64, frame *ecs.Frame)
	// GameVersion must be equal on all peers, and takes at most 64 bytes. Change it when
	// the game's Go systems change, since the schema's fingerprint doesn't cover them.
	GameVersion string
	// CatchUp is the most new ticks that one update runs. The default is 8, or an eighth
	// of a second's worth at the present speed if that is more.
	CatchUp int
	// Replay, if set, is written the replay of the confirmed ticks, as they happen. A
	// state-sync client runs none, and writes a demo of what it is sent.
	Replay io.Writer
	// Limits bound connections, and what a client may send.
	Limits Limits

	// A client's part.

	// Spectate asks to watch, without a seat.
	Spectate bool
	// Token, from an earlier session, reclaims that seat, also in a match that is resumed
	// from a save. There it seats the host too.
	Token Token
	// Credentials are for the host's Admit, such as a password or a signed ticket, in at
	// most 2,048 bytes of UTF-8.
	Credentials string

	// The host's part.

	// Players is how many the match waits for before it starts. The default is 1.
	Players int
	// MaxPlayers is how many seats there are, for late joiners too. The default is Players.
	MaxPlayers int
	// Spectators is how many may watch at a time.
	Spectators int
	// Dedicated says that the host doesn't play. Otherwise it has seat 0, or that of its Token.
	Dedicated bool
	// Admit, if set, refuses a client by returning the reason. It may also [Request.Assign] a seat.
	Admit func(Request) error
	// Approve, if set, rejects a player's command by returning the reason. The command
	// fits the schema and has the host's handles, and its bytes are valid during the call.
	Approve func(ecs.FrameCommand) error
}

// A Sampler appends the wire bytes of the local player's input. See [Sample].
type Sampler func(b []byte, seat ecs.Seat, tick uint64) []byte

// Sample returns the Sampler that calls read for the schema's Input. An update calls
// it at most once, and only if input is due. The result is the input of the given
// tick, and of each later one that the same update gives input for. On a state-sync
// client the tick is an estimate.
//
// If the input has a field with pulse: true, every update calls it while the match runs
// and is not paused, so several calls may name one tick. Set a pulse in one call for each
// press. The session counts them, up to 64 for each pulse, and gives each to one tick.
func Sample[T ecs.Input](read func(seat ecs.Seat, tick uint64) T) Sampler {
	return func(b []byte, seat ecs.Seat, tick uint64) []byte { return read(seat, tick).AppendBlit(b) }
}

// NoSeat is the seat of a spectator.
const NoSeat = ecs.Host

// A Request is a client that wants to join.
type Request struct {
	Peer transport.Peer
	// Seat is the one that it would get. It is NoSeat if it wants to watch, and for a player who
	// is refused unless it is assigned a seat: none is free, or its token reclaims none. Admit is asked
	// about such a player only while a seat is kept, or its player has been silent for a second.
	Seat     ecs.Seat
	Spectate bool
	// Reclaimed says that it has shown the token of that seat.
	Reclaimed   bool
	Credentials string
	// Kept has a bit for each seat that waits for its player's token: the connection was lost,
	// or the match was resumed from a save.
	Kept uint64

	assignment
}

// assignment is an alias so that the embedded field is not exported.
type assignment = model.Assignment

// Assign gives a player that seat in place of Seat, if Admit returns nil. Unless the player has
// shown its token, whoever had the seat loses it, with its token and any connection.
func (r Request) Assign(seat ecs.Seat) { model.Assign(r.assignment, seat) }

// Limits bound what a peer may cost. A zero field takes its default.
type Limits struct {
	// Handshake is how long either end waits for the other's first message. The
	// default is 30 seconds.
	Handshake time.Duration
	// Idle is how long either end hears nothing before it counts the connection as
	// lost. The default is 30 seconds.
	Idle time.Duration
	// Reconnect is how long a host keeps the seat of a player whose connection was
	// lost. The default is 2 minutes.
	Reconnect time.Duration
	// Pending is how many connections a host keeps that have yet to say hello. One
	// more displaces the oldest. The default is 256.
	Pending int
	// MessageBytes is the size of the largest message that a client may send; a longer command goes in pieces. The
	// default is 16 KiB, and the least 4 KiB.
	MessageBytes int
	// BytesPerSecond is how much a client may send, on average and in one burst. A
	// message counts as 16 bytes more than its length. The default is 1 MiB.
	BytesPerSecond int
}
