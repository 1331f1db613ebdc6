package gate

import (
	"fmt"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
)

// FirstKind is the lowest first byte that a model may give its messages.
const FirstKind = 16

const (
	kindHello = iota + 1
	kindWelcome
	kindPing
	// A long message is sent as pieces, each behind one of these.
	kindPiece
	kindLastPiece
)

// otherModel starts the refusal that a client turns into session.ErrModel, so it is part of the protocol.
const otherModel = "the host's model is "

func isModels(payload []byte) bool { return len(payload) > 0 && payload[0] >= FirstKind }

func newHello(w *ecs.World, c Config) (messages.Hello, error) {
	hello := messages.Hello{Schema: w.Schema().Fingerprint, Assets: w.Assets().Hash(), TickRate: uint32(w.TickRate())}
	hello.Spectate, hello.Token = c.Spectate, c.Token
	if !hello.Protocol.Set(c.Protocol) {
		return hello, fmt.Errorf("session: protocol %q is not UTF-8 of at most %d bytes", c.Protocol, hello.Protocol.Cap())
	}
	if !hello.GameVersion.Set(c.GameVersion) {
		return hello, fmt.Errorf("session: game version %q is not UTF-8 of at most %d bytes", c.GameVersion, hello.GameVersion.Cap())
	}
	if !hello.Credentials.Set(c.Credentials) {
		return hello, fmt.Errorf("session: the credentials are not UTF-8 of at most %d bytes", hello.Credentials.Cap())
	}
	return hello, nil
}

// PeekHello reads a client's first message for a server, which has yet to choose the client's host.
func PeekHello(payload []byte) (hello messages.Hello, ok bool) {
	ok = len(payload) > 0 && payload[0] == kindHello && hello.UnmarshalBinary(payload[1:]) == nil
	return hello, ok
}

// readHello reads a client's first message. refusal says why the host cannot play with
// it, or is "" if it can.
func readHello(host *messages.Hello, payload []byte) (client messages.Hello, refusal string) {
	if len(payload) == 0 || payload[0] != kindHello {
		return client, "the first message is not a hello"
	}
	// Another version may lay out the rest differently.
	r := blit.NewReader(payload[1:])
	if client.Protocol.ReadBlit(&r); r.Err() == nil && client.Protocol != host.Protocol {
		ours, _, _ := strings.Cut(host.Protocol.String(), "/")
		if theirs, _, _ := strings.Cut(client.Protocol.String(), "/"); theirs != ours {
			return client, fmt.Sprintf("%s%q, and the client %q", otherModel, ours, theirs)
		}
		return client, difference("protocol version", "%q", host.Protocol, client.Protocol)
	}
	if err := client.UnmarshalBinary(payload[1:]); err != nil {
		return client, "the hello is damaged: " + err.Error()
	}
	var all []string
	if client.Schema != host.Schema {
		all = append(all, difference("schema", "%016x", host.Schema, client.Schema))
	}
	if client.Assets != host.Assets {
		all = append(all, difference("asset set", "%016x", host.Assets, client.Assets))
	}
	if client.TickRate != host.TickRate {
		all = append(all, difference("tick rate", "%d", host.TickRate, client.TickRate))
	}
	if client.GameVersion != host.GameVersion {
		all = append(all, difference("game version", "%q", host.GameVersion, client.GameVersion))
	}
	return client, strings.Join(all, "; ")
}

func difference[T any](what, verb string, host, client T) string {
	return fmt.Sprintf("the %s differs (host "+verb+", client "+verb+")", what, host, client)
}
