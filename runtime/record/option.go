package record

import (
	"fmt"
	"math"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// An Option changes how a replay or a report is read.
type Option func(*limits)

type limits struct{ memory int }

// WithMemoryLimit bounds the bytes of each record, each snapshot once it is
// decompressed, and each world that is built from one. The default is 256 MiB.
func WithMemoryLimit(limit int64) Option {
	if limit < 1 {
		panic(fmt.Sprintf("record: a memory limit cannot be %d bytes: give 1 or more", limit))
	}
	return func(l *limits) { l.memory = int(min(limit, math.MaxInt)) }
}

func configure(options []Option) limits {
	l := limits{memory: 256 << 20}
	for _, apply := range options {
		apply(&l)
	}
	return l
}

func (l limits) load() ecs.LoadOption { return ecs.WithMemoryLimit(int64(l.memory)) }
