package session

import (
	"errors"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/model"
)

// ErrBusy says that too many of the sender's commands have yet to run. Send the
// command again after some ticks.
var ErrBusy = errors.New("session: too many commands are waiting")

// Send has a command from the local player run. A player's commands run once and in
// order, each whole on one tick whatever its size, unless [Config.Approve] rejects them.
// Those sent before the start wait for it.
//
// Under lockstep it runs on every peer, on the tick of the next input that the player gives,
// or later if the player sends many. Under state sync it runs on the host: handles in it are
// this peer's, and arrive as none unless the player sees their entity.
func Send[T ecs.Command](s Session, command T) error {
	h := model.Of(s)
	h.Wire = command.AppendBlit(h.Wire[:0])
	return h.Send(command.CommandID(), h.Wire)
}

// SendAsHost is Send for the authority: the command runs in the next frame that the host
// makes, and systems see [ecs.Host] as its sender. It fails on a client.
func SendAsHost[T ecs.Command](s Session, command T) error {
	h := model.Of(s)
	h.Wire = command.AppendBlit(h.Wire[:0])
	return h.SendAsHost(command.CommandID(), h.Wire)
}
