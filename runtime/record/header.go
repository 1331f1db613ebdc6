package record

import (
	"bytes"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A Header says what a replay was recorded with.
type Header struct {
	// Descriptor is the schema's Encoded, and Fingerprint its hash.
	Descriptor  []byte
	Fingerprint uint64
	// Assets is the hash of the world's assets, or 0 for none.
	Assets      uint64
	GameVersion string
	TickRate    int
}

func appendHeader(b []byte, w *ecs.World, gameVersion string) []byte {
	b = blit.AppendUint32(blit.AppendUint64(b, w.Assets().Hash()), uint32(w.TickRate()))
	return appendSized(appendSized(b, gameVersion), w.Schema().Encoded)
}

func readHeader(payload []byte) (Header, error) {
	r := blit.NewReader(payload)
	h := Header{Assets: r.Uint64(), TickRate: int(r.Uint32())}
	h.GameVersion = string(r.Bytes(r.Count(1)))
	h.Descriptor = bytes.Clone(r.Bytes(r.Count(1)))
	h.Fingerprint = xxh3.Hash(h.Descriptor)
	if h.TickRate < 1 || h.TickRate > ecs.MaxTickRate {
		r.Invalid("tick rate", uint64(h.TickRate))
	}
	if err := r.Finish(); err != nil {
		return Header{}, fmt.Errorf("%w: the header: %w", ecs.ErrDamaged, err)
	}
	return h, nil
}
