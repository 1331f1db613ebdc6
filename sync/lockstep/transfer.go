package lockstep

import (
	"fmt"
	"math"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/transport"
)

const (
	// maxSnapshot bounds a snapshot as it is sent, and maxState once it is decompressed.
	maxSnapshot = 256 << 20
	maxState    = min(4<<30, math.MaxInt/2)
	pieceSize   = 16 << 10
	// piecesPerUpdate keeps a transfer from taking an update's time.
	piecesPerUpdate = 8
)

func pack(w *ecs.World) []byte { return record.Compress(nil, w.AppendSnapshot(nil)) }

// An upload is a compressed snapshot on its way to one client. Uploads share their bytes.
type upload struct {
	packed []byte
	sent   int
}

func (u *upload) active() bool { return u.packed != nil }

// proceed sends some pieces, for as long as send takes them.
func (u *upload) proceed(buffer *[]byte, send func(transport.Delivery, []byte) bool) {
	for i := 0; i < piecesPerUpdate && u.active(); i++ {
		end := min(u.sent+pieceSize, len(u.packed))
		m := messages.Snapshot{Size: uint32(len(u.packed)), Offset: uint32(u.sent)}
		if !send(transport.Reliable, peer.Encode(buffer, kindSnapshot, m, u.packed[u.sent:end])) {
			return
		}
		if u.sent = end; end == len(u.packed) {
			*u = upload{}
		}
	}
}

// A download is an upload's other end. It allocates for the bytes that have come, and
// not for those that are promised.
type download struct {
	packed []byte
	size   uint32
}

func (d *download) progress() float64 { return float64(len(d.packed)) / float64(max(d.size, 1)) }

// read takes a piece, and returns the snapshot if it was the last.
func (d *download) read(r *blit.Reader) (snapshot []byte, done bool, err error) {
	var m messages.Snapshot
	m.ReadBlit(r)
	switch have := len(d.packed); {
	case r.Err() != nil:
		return nil, false, r.Err()
	case m.Size > maxSnapshot:
		return nil, false, fmt.Errorf("its snapshot takes %d bytes, and %d fit", m.Size, maxSnapshot)
	case m.Offset != uint32(have) || have > 0 && m.Size != d.size || have+r.Len() > int(m.Size):
		return nil, false, fmt.Errorf("a piece at %d of a snapshot of %d bytes is out of turn", m.Offset, m.Size)
	}
	if d.packed, d.size = append(d.packed, r.Rest()...), m.Size; len(d.packed) < int(d.size) {
		return nil, false, nil
	}
	snapshot, err = record.Decompress(nil, d.packed, maxState)
	*d = download{}
	return snapshot, err == nil, err
}
