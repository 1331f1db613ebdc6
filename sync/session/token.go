package session

import (
	"encoding/hex"
	"fmt"
)

// A Token is the secret that reclaims a seat. It stays the same for as long as its
// player has the seat, so a process can store it once, and give it in [Config.Token]
// after a restart. The zero Token is none.
type Token [16]byte

// MarshalText returns 32 hexadecimal digits. The error is always nil.
func (t Token) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, t[:]), nil }

// UnmarshalText reads what MarshalText wrote. On error t is unchanged.
func (t *Token) UnmarshalText(text []byte) error {
	decoded, err := hex.AppendDecode(nil, text)
	if err != nil || len(decoded) != len(t) {
		return fmt.Errorf("session: a token is %d hexadecimal digits, and these %d bytes are not", 2*len(t), len(text))
	}
	*t = Token(decoded)
	return nil
}
