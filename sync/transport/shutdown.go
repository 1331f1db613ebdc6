package transport

import "context"

// Shutdown closes any transport, if that is still to do, and waits until its peers have
// the last messages or ctx ends. Call it before the program exits. A transport that sends
// in the background takes part by a method Shutdown(context.Context) error.
func Shutdown(ctx context.Context, t Transport) error {
	if lingering, ok := t.(interface{ Shutdown(context.Context) error }); ok {
		return lingering.Shutdown(ctx)
	}
	return t.Close()
}
