// Package wiretest has what the tests of real transports share.
package wiretest

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"flag"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/lan"
	"github.com/ecsgen/ecsgen/sync/transport/transporttest"
)

// Main runs a package's tests with many at once, since they mostly wait.
func Main(m *testing.M) {
	if err := flag.Set("test.parallel", "64"); err != nil {
		panic(err)
	}
	m.Run()
}

// End is a host or a client.
type End interface {
	transport.Transport
	Shutdown(context.Context) error
}

// Keep returns a function that checks a constructor's results. The end must be able
// to shut down when the test is over.
func Keep[T End](t *testing.T) func(T, error) T {
	return func(end T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), 30*time.Second)
			defer cancel()
			if err := end.Shutdown(ctx); err != nil {
				t.Errorf("Shutdown: %v", err)
			}
		})
		return end
	}
}

// Network is a host on real time, for the conformance suite.
func Network(host transport.Transport, dial func() transport.Transport) transporttest.Network {
	return transporttest.Network{Host: host, Dial: dial, Wait: func() { time.Sleep(time.Millisecond) }}
}

// Await returns the next event, which must be of that kind.
func Await(t *testing.T, end transport.Transport, kind transport.EventKind) transport.Event {
	t.Helper()
	for range 30_000 {
		if event, ok := end.Poll(); ok {
			if event.Kind != kind {
				t.Fatalf("got %+v, want an event of kind %d", event, kind)
			}
			return event
		}
		time.Sleep(time.Millisecond)
	}
	t.Fatalf("gave up waiting for an event of kind %d", kind)
	return transport.Event{}
}

// AwaitEnd checks that the next event is Disconnected, with these words in its reason.
func AwaitEnd(t *testing.T, end transport.Transport, words string, lost bool) {
	t.Helper()
	if event := Await(t, end, transport.Disconnected); !strings.Contains(event.Reason, words) || event.Lost != lost {
		t.Errorf("disconnected with %q and Lost %v, want %q and %v", event.Reason, event.Lost, words, lost)
	}
}

// Certificate is lan.NewCertificate for a test.
func Certificate(t *testing.T) (*tls.Config, string) {
	config, fingerprint, err := lan.NewCertificate()
	if err != nil {
		t.Fatal(err)
	}
	return config, fingerprint
}

// Trust checks which hosts a client accepts. connect starts a host and dials it at 127.0.0.1.
func Trust(t *testing.T, connect func(t *testing.T, host, client *tls.Config, fingerprint string) transport.Transport) {
	own, fingerprint := Certificate(t)
	_, other := Certificate(t)
	web := httptest.NewTLSServer(nil) // for its certificate, which names 127.0.0.1
	web.Close()
	signed, roots := &tls.Config{Certificates: web.TLS.Certificates}, x509.NewCertPool()
	roots.AddCert(web.Certificate())
	spelled := strings.ToUpper(fingerprint[:2]+":"+fingerprint[2:]) + "\n"
	chosen := &tls.Config{Certificates: own.Certificates, NextProtos: []string{"h2"}}
	choosing := &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return chosen, nil }}
	declining := own.Clone()
	declining.GetConfigForClient = func(*tls.ClientHelloInfo) (*tls.Config, error) { return nil, nil }
	for name, c := range map[string]struct {
		host, client         *tls.Config
		fingerprint, refusal string
	}{
		"Pinned":            {own, nil, fingerprint, ""},
		"ConfigForClient":   {choosing, nil, fingerprint, ""},
		"NoConfigForClient": {declining, nil, fingerprint, ""},
		"PinnedAsPasted":    {own, nil, spelled, ""},
		"WrongPin":          {own, nil, other, "the host's fingerprint is " + fingerprint + ", not the pinned " + other},
		"NoPin":             {own, nil, "", "give its fingerprint"},
		"Authority":         {signed, &tls.Config{RootCAs: roots}, "", ""},
		"UnknownAuthority":  {signed, &tls.Config{RootCAs: x509.NewCertPool()}, "", "unknown authority"},
		"WrongName":         {signed, &tls.Config{RootCAs: roots, ServerName: "game.test"}, "", "game.test"},
		"PinBeatsAuthority": {signed, &tls.Config{RootCAs: roots}, other, "not the pinned"},
	} {
		t.Run(name, func(t *testing.T) {
			if client := connect(t, c.host, c.client, c.fingerprint); c.refusal == "" {
				Await(t, client, transport.Connected)
			} else {
				AwaitEnd(t, client, c.refusal, false)
			}
		})
	}
}

// Refusals checks that each error holds the words that it is listed under.
func Refusals(t *testing.T, errs map[string]error) {
	t.Helper()
	for words, err := range errs {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error with %q", err, words)
		}
	}
}

// Err returns a constructor's error alone.
func Err[T End](_ T, err error) error { return err }
