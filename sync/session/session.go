package session

import (
	"iter"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/model"
)

// A Session is one peer of a match, under any model. Use it from one goroutine at a time.
//
// Only this module's models implement it, and later releases may add methods. To wrap
// one, embed it.
type Session interface {
	model.Session

	// Update receives, brings the world up to now, and sends. It never waits. Call it
	// every frame before drawing, with time.Now or any other steady clock.
	//
	// After an error that ends the session, State is Ended and Update keeps returning
	// that error. The only other error is a sample that doesn't fit the schema, such as
	// a NaN: it is not used, and the next update samples again.
	Update(now time.Time) error
	// State returns how far the session has come.
	State() State
	// Events yields each event once, oldest first. The session keeps the latest 1,024
	// that have not been read.
	Events() iter.Seq[Event]
	// End has the host end a running match at once, as on a winning score. Every peer then
	// comes to Ended after the same tick, without an error, so go on updating until State
	// says so, and then Close. Until then, calling it again changes nothing. Commands that
	// are still waiting may never run. It fails on a client.
	End() error
	// Close leaves the match for good and closes the transport. A host's clients end
	// with [ErrDisconnected].
	Close() error

	// Seat returns the local player's seat. ok is false on a dedicated host, a spectator,
	// and a client that has yet to get one.
	Seat() (seat ecs.Seat, ok bool)
	// Authority reports whether this is the host.
	Authority() bool
	// Mirrored reports whether the host alone simulates, as under state sync. Then no tick
	// is taken back, and the host's game may change its world between updates.
	Mirrored() bool
	// Token returns what reclaims the local player's seat after a lost connection or a crash, or in a
	// saved match: store it, and give it in [Config.Token]. Until a client has a seat, it is Config.Token.
	Token() Token
	// Kick frees a client's seat, whether it is connected or kept for its return, and
	// tells it the reason. It fails on a client.
	Kick(seat ecs.Seat, reason string) error
	// SetReady says whether the local player wants the match to start. It does from the
	// outset, unless the model's Config sets Unready.
	SetReady(ready bool)
	// SetPaused pauses the match or lets it go on. Every peer stops on the same tick, the
	// first that the host has not sealed or run. It fails on a client.
	SetPaused(paused bool) error
	// SetSpeed has ticks come so many times as fast as the tick rate, from 0.01 to 16. A
	// tick simulates the same time at any speed. It fails on a client.
	SetSpeed(speed float64) error
	// Speed returns what the host last gave SetSpeed, to a thousandth, or 1.
	Speed() float64
	// SendCommand is [SendAsHost] on the host and [Send] on a client. Package gameplay
	// sends its decisions with it.
	SendCommand(command ecs.Command) error

	// Previous returns the state one tick before the world's, for drawing between the two.
	// It is the same world each time, so bind it once, and call Previous after each update
	// to refresh it. Do not change it.
	Previous() *ecs.World
	// Blend returns how far the time of the last update is from Previous to the world,
	// from 0 to 1.
	Blend() float32
	// FastForwarding reports whether the world has yet to catch up with the match, as
	// after a late join. Skip sounds and animations then.
	FastForwarding() bool
	// Progress goes from 0 to 1 while the session is Loading, and again while it is
	// FastForwarding. It is 0 before, and 1 otherwise.
	Progress() float64
	// Restores counts the times that the world was rolled back, or replaced by the host's.
	// When it changes, a handle that was kept may be dead or another entity's.
	Restores() uint64

	// Stats returns the figures as of the last update.
	Stats() Stats
	// SeatStats describes a host's connection to one player. ok is false if there is none.
	SeatStats(seat ecs.Seat) (stats LinkStats, ok bool)
}
