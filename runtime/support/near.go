package support

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/near"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
)

// Neighbours goes through those of one row.
type Neighbours struct{ cursor near.Cursor }

// Start begins the system's i-th search for a row of its own, and returns the addresses of the neighbours' columns.
func (n *Neighbours) Start(s *ecs.System, i int, columns unsafe.Pointer, row int) unsafe.Pointer {
	return n.cursor.Start((*schedule.System)(s).Near(i), columns, row)
}

// Next returns the indexes of some more neighbours in those columns, or none at the end.
func (n *Neighbours) Next() []uint32 { return n.cursor.Next() }
