// Package lan secures a game whose host has no certificate from an authority.
//
// The host makes one with [NewCertificate] and tells the players its fingerprint,
// along with the address. They pass it as Config.Fingerprint to a transport's Dial,
// and accept no other certificate. A browser can do that only with WebTransport.
package lan

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/hex"
	"fmt"
	"time"
)

// NewCertificate returns a host's TLS configuration with a new self-signed
// certificate, and that certificate's fingerprint: its SHA-256, in hexadecimal.
// The key is never written to disk.
//
// Browsers accept the certificate for 12 days, since they pin none that is valid for more
// than two weeks. A native client that pins it ignores its dates.
func NewCertificate() (config *tls.Config, fingerprint string, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, "", fmt.Errorf("lan: making a key: %w", err)
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "ecsgen host"},
		NotBefore:   time.Now().AddDate(0, 0, -1),
		NotAfter:    time.Now().AddDate(0, 0, 12),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	if err != nil {
		return nil, "", fmt.Errorf("lan: making a certificate: %w", err)
	}
	sum := sha256.Sum256(der)
	return &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}}, hex.EncodeToString(sum[:]), nil
}
