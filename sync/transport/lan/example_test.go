package lan_test

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"log"

	"github.com/ecsgen/ecsgen/sync/transport/lan"
)

// The host listens with secure, and tells the players the fingerprint. Package quic's example does both.
func ExampleNewCertificate() {
	secure, fingerprint, err := lan.NewCertificate()
	if err != nil {
		log.Fatal(err)
	}
	sum := sha256.Sum256(secure.Certificates[0].Certificate[0])
	fmt.Println(fingerprint == hex.EncodeToString(sum[:]))
	// Output: true
}
