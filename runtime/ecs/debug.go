package ecs

import "github.com/ecsgen/ecsgen/runtime/internal/borrow"

// ExplainFault is for deferring at the top of a test or of main. In a build with the tag
// ecsdebug, a use of an expired view or a write through a [ReadOnly] panics, and this
// puts what to do in place of Go's "invalid memory address". A panic in a system has
// that message already. In other builds it does nothing.
func ExplainFault() {
	if !borrow.Checked {
		return
	}
	if cause := recover(); cause != nil {
		panic(borrow.Explain(cause))
	}
}
