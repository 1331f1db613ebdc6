package lockstep

import "github.com/ecsgen/ecsgen/sync/session"

// protocol changes whenever a message does, the handshake's included.
const protocol = "lockstep/1"

// Each kind is followed by the struct of that name in package syncdata.
const (
	kindStart = session.FirstKind + iota
	kindInput
	kindCommand
	kindFrame
	kindChecksum
	kindDesync
)

type message interface{ AppendBlit(b []byte) []byte }

// encode overwrites *buffer with a message and the bytes that it precedes.
func encode[M message](buffer *[]byte, kind byte, m M, tail []byte) []byte {
	*buffer = append(m.AppendBlit(append((*buffer)[:0], kind)), tail...)
	return *buffer
}
