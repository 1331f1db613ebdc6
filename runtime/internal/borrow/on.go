//go:build ecsdebug

package borrow

import (
	"fmt"
	"os"
)

// Checked says that the program was built with the tag ecsdebug.
const Checked = true

// Outside a system, no code of ours is on the stack to explain a fault, so this says it beforehand.
func init() {
	fmt.Fprintln(os.Stderr, `ecs: built with ecsdebug. A panic about an "invalid memory address" far from 0 is a use of an expired view, or a write `+
		`through an ecs.ReadOnly: ask for the view again, or copy its values. "defer ecs.ExplainFault()" tells which.`)
}
