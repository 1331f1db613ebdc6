package wire

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"
)

const (
	minIdle = 100 * time.Millisecond
	maxIdle = 24 * time.Hour
)

// CheckLimits gives zero limits their defaults, and refuses those out of range.
func CheckLimits(idle *time.Duration, connections *int) error {
	*idle, *connections = cmp.Or(*idle, 10*time.Second), cmp.Or(*connections, 512)
	switch {
	case *idle < minIdle || *idle > maxIdle:
		return fmt.Errorf("IdleTimeout is %v; it must be from %v to %v", *idle, minIdle, maxIdle)
	case *connections < 0 || *connections > 1<<20:
		return fmt.Errorf("MaxConnections is %d; it must be from 1 to %d", *connections, 1<<20)
	}
	return nil
}

// Address fills in loopback for a missing host, and any free port for an empty address.
func Address(address string) (string, error) {
	host, port, err := net.SplitHostPort(cmp.Or(address, ":0"))
	if err != nil {
		return "", fmt.Errorf("%w; write it as host:port or :port", err)
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), nil
}

// HostTLS returns a copy of a configuration that has a certificate. protocols edits the
// NextProtos of the copy, and of every configuration that GetConfigForClient returns.
func HostTLS(config *tls.Config, protocols func([]string) []string) (*tls.Config, error) {
	if config == nil || len(config.Certificates) == 0 && config.GetCertificate == nil && config.GetConfigForClient == nil {
		return nil, errors.New("the host needs a certificate in Config.TLS; lan.NewCertificate makes one")
	}
	edited := func(config *tls.Config) *tls.Config {
		config = config.Clone()
		config.NextProtos = protocols(slices.Clone(config.NextProtos))
		return config
	}
	config = edited(config)
	if choose := config.GetConfigForClient; choose != nil {
		config.GetConfigForClient = func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			chosen, err := choose(hello)
			if chosen == nil || err != nil {
				return nil, err
			}
			return edited(chosen), nil
		}
	}
	return config, nil
}

// ParseFingerprint reads a SHA-256 in hexadecimal, with or without colons.
func ParseFingerprint(fingerprint string) ([]byte, error) {
	sum, err := hex.DecodeString(strings.ReplaceAll(strings.TrimSpace(fingerprint), ":", ""))
	if err != nil || len(sum) != sha256.Size {
		return nil, fmt.Errorf("the fingerprint %q is not 64 hexadecimal digits", fingerprint)
	}
	return sum, nil
}

// ClientTLS returns a copy of config, which may be nil, that verifies the host: by
// the fingerprint if there is one, and otherwise by its chain and name.
func ClientTLS(config *tls.Config, fingerprint string) (*tls.Config, error) {
	config = cmp.Or(config.Clone(), &tls.Config{})
	if config.InsecureSkipVerify {
		return nil, errors.New("InsecureSkipVerify is not allowed; to trust a self-signed certificate, set Config.Fingerprint")
	}
	if fingerprint == "" {
		return config, nil
	}
	pinned, err := ParseFingerprint(fingerprint)
	if err != nil {
		return nil, err
	}
	further := config.VerifyConnection
	config.InsecureSkipVerify = true // the pin takes the place of the chain, name and dates
	config.VerifyConnection = func(state tls.ConnectionState) error {
		if sum := sha256.Sum256(state.PeerCertificates[0].Raw); !bytes.Equal(sum[:], pinned) {
			return &tls.CertificateVerificationError{
				UnverifiedCertificates: state.PeerCertificates,
				Err:                    fmt.Errorf("the host's fingerprint is %x, not the pinned %x", sum, pinned),
			}
		}
		if further != nil {
			return further(state)
		}
		return nil
	}
	return config, nil
}
