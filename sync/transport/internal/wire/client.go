package wire

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
)

// notConnected starts the reason of a client that never reached its host.
const notConnected = "could not connect: "

// Refusal is a failure to connect that dialing again won't mend.
type Refusal struct{ Err error }

func (r Refusal) Error() string { return r.Err.Error() }

func (r Refusal) Unwrap() error { return r.Err }

// unpinned reports whether verification failed as it does for a self-signed certificate.
func unpinned(err error) bool {
	return errors.As(err, new(x509.UnknownAuthorityError)) || errors.As(err, new(x509.HostnameError))
}

// An Opener connects to a host. The context bounds the attempt alone, not the connection.
type Opener = func(context.Context) (Conn, error)

// Dial returns a client at once, and calls open in the background.
func Dial(idle time.Duration, open Opener) *Endpoint {
	e := newEndpoint(idle, func() {})
	ctx, abort := context.WithCancel(context.Background())
	l := e.newLink(abort)
	e.links[transport.Host] = l
	l.greet()
	e.busy.Go(func() {
		defer abort()
		attempt, cancel := context.WithTimeout(ctx, idle)
		conn, err := open(attempt)
		cancel()
		if err == nil {
			l.run(ctx, conn)
			return
		}
		_, refused := errors.AsType[Refusal](err)
		if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
			if err, refused = untrusted, true; unpinned(untrusted) {
				err = fmt.Errorf("%w; if the host made its own certificate, give its fingerprint", err)
			}
		} else if errors.Is(err, context.DeadlineExceeded) {
			err = errors.New("timed out after " + idle.String())
		}
		l.finish(notConnected+err.Error(), !refused)
	})
	return e
}
