package record

import (
	"bytes"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
)

// A Header says what a replay or a demo was recorded with.
type Header struct {
	// Descriptor is the schema's Encoded, and Fingerprint its hash.
	Descriptor  []byte
	Fingerprint uint64
	// Assets is the hash of the first state's assets, or 0 for none.
	Assets      uint64
	GameVersion string
	TickRate    int
	// Partial says that damage has cost Assets and GameVersion.
	Partial bool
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

// checksumMethod numbers the way that World.Checksum is computed. A release that computes it
// otherwise raises this. Replays of version 1 have method 1, and 0 stands for an unknown one.
const checksumMethod = 2

// ChecksumsFit reports whether the replay has checksums that can be compared with those of w:
// they are of its schema, and were computed as this release computes them.
func (r *Replay) ChecksumsFit(w *ecs.World) bool {
	return r.checked && r.checksums == checksumMethod && r.header.Fingerprint == w.Schema().Fingerprint
}

// A build is what a keyframe needs beside its snapshot. A record of it precedes each, so
// that no keyframe depends on the header or on a jump that damage has taken.
type build struct {
	assets      uint64
	checksums   uint32
	gameVersion string
}

func (b build) append(payload []byte) []byte {
	return appendSized(blit.AppendUint32(blit.AppendUint64(payload, b.assets), b.checksums), b.gameVersion)
}

func readBuild(payload []byte) (build, error) {
	r := blit.NewReader(payload)
	b := build{assets: r.Uint64(), checksums: r.Uint32(), gameVersion: string(r.Bytes(r.Count(1)))}
	if err := r.Finish(); err != nil {
		return b, fmt.Errorf("%w: %w", ecs.ErrDamaged, err)
	}
	return b, nil
}

// summary is what a snapshot's start says.
type summary struct {
	descriptor []byte
	tick       uint64
	tickRate   int
}

func summarize(data []byte) (summary, error) {
	s, err := snapshot.Parse(data)
	if err != nil {
		return summary{}, err
	}
	r := blit.NewReader(s.State)
	tick, _, rate := r.Uint64(), r.Uint64(), r.Uint32()
	if r.Err() != nil || rate < 1 || rate > ecs.MaxTickRate {
		return summary{}, fmt.Errorf("%w: it has no tick rate", ecs.ErrDamaged)
	}
	return summary{s.Descriptor, tick, int(rate)}, nil
}

// rebuildHeader takes from the first keyframe what a damaged header had.
func (r *Replay) rebuildHeader() error {
	snapshot, err := r.AppendSnapshot(nil, 0)
	if err != nil {
		return err
	}
	first, err := summarize(snapshot)
	r.header.Descriptor, r.header.Fingerprint, r.header.TickRate = bytes.Clone(first.descriptor), xxh3.Hash(first.descriptor), first.tickRate
	return r.keyframes[0].explain(err)
}
