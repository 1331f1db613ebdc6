package wire

import (
	"strings"

	"github.com/ecsgen/ecsgen/sync/transport"
)

// Reason cuts text to valid UTF-8 of at most [transport.MaxReason] bytes.
func Reason(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), transport.MaxReason)], "")
}
