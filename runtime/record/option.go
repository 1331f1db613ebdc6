package record

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/compiled"
	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
)

// An Option changes how a replay or a report is read.
type Option func(*limits)

// The default limits on what a few bytes of a file can make a reader allocate.
const (
	// strangerLimit is for a schema that only the file vouches for.
	strangerLimit = 256 << 20
	// gameLimit is for the program's own schema, and for a state that is loaded into its world.
	gameLimit = min(4<<30, math.MaxInt/2)
	// Either is raised to this many times the size of what is read.
	growth = 16
)

// limits has a memory of 0 for the defaults.
type limits struct{ memory int }

// WithMemoryLimit bounds the bytes of each record, each snapshot or asset set once it is
// decompressed, and each world that is built from one. docs/limits.md has the defaults.
func WithMemoryLimit(limit int64) Option {
	if limit < 1 {
		panic(fmt.Sprintf("record: a memory limit cannot be %d bytes: give 1 or more", limit))
	}
	return func(l *limits) { l.memory = int(min(limit, math.MaxInt)) }
}

func configure(options []Option) (l limits) {
	for _, apply := range options {
		apply(&l)
	}
	return l
}

// record is generous, since a record takes no more than it does in the file, and only once its check has matched.
func (l limits) record() int { return cmp.Or(l.memory, math.MaxInt/2) }

// of returns the limit for what is made of size bytes, whose default is at least least.
func (l limits) of(least, size int) int {
	return cmp.Or(l.memory, max(least, growth*min(size, math.MaxInt/2/growth)))
}

// decompress is [Decompress] within the limit. forGame says that the result is for the program's own world.
func (l limits) decompress(b, compressed []byte, forGame bool) ([]byte, error) {
	out, err := Decompress(b, compressed, l.of(strangerLimit, len(compressed)))
	if errors.Is(err, ecs.ErrTooLarge) && l.memory == 0 && (forGame || compiled.Has(xxh3.Hash(peekDescriptor(compressed)))) {
		out, err = Decompress(b, compressed, l.of(gameLimit, len(compressed)))
	}
	if errors.Is(err, ecs.ErrTooLarge) {
		err = fmt.Errorf("%w; if you trust it, raise the limit with WithMemoryLimit", err)
	}
	return out, err
}

// ceiling bounds a world that comes from a file of size bytes. What its snapshot decompresses to
// must not raise that, or the two ratios would multiply.
func (l limits) ceiling(size int64) int64 {
	return int64(l.of(gameLimit, int(min(size, math.MaxInt))))
}

// open is [ecs.Open] within the limit, for a snapshot that came from size bytes.
func (l limits) open(data []byte, size int64) (*ecs.World, error) {
	s, err := snapshot.Parse(data)
	if err != nil {
		return nil, err
	}
	least := strangerLimit
	if compiled.Has(xxh3.Hash(s.Descriptor)) {
		least = gameLimit
	}
	return ecs.Open(data, ecs.WithMemoryLimit(min(int64(l.of(least, len(data))), l.ceiling(size))))
}
