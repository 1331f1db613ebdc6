// Package ticket signs and checks the tickets with which a matchmaker sends players to a server.
// It links nothing of the server.
//
// A ticket is a JSON Web Token signed with HS256, so a matchmaker in any language can make
// one. Its claims are sub (Player), match, exp, and optionally aud (Server) and spectator.
// It is signed and not encrypted: its holder can read it, and whoever sees it can use it.
package ticket

import (
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const (
	// MinKey is the length of the shortest key, in bytes. Make a key at random.
	MinKey = 32
	// MaxLife is how far ahead a ticket may expire.
	MaxLife = 24 * time.Hour

	maxLength = 2048 // of a session's Credentials
	maxPlayer = 128
)

// Errors of Verify. They never quote a ticket.
var (
	ErrInvalid = errors.New("ticket: not valid")
	ErrExpired = errors.New("ticket: expired")
)

// A Ticket admits one player to one match.
type Ticket struct {
	// Match is the name of the match: 1 to 64 ASCII letters, digits, hyphens and underscores.
	// Give every match a new one, since a server plays each once.
	Match string
	// Player says who may join, in 1 to 128 bytes. A player holds one seat, however many tickets it has.
	Player string
	// Server, if set, is the Name of the only server that takes the ticket. Set it if several share a key.
	Server string
	// Spectator makes it a ticket to watch, and not to play.
	Spectator bool
	// Expires ends the time for joining, to the second. A player who has joined can still reconnect.
	Expires time.Time
}

type claims struct {
	jwt.RegisteredClaims
	Match     string `json:"match"`
	Spectator bool   `json:"spectator,omitempty"`
}

var matchName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// ValidMatch reports whether a match may have this name.
func ValidMatch(name string) bool { return matchName.MatchString(name) }

func (t Ticket) check(now time.Time) error {
	switch {
	case !ValidMatch(t.Match):
		return errors.New("its Match must be 1 to 64 ASCII letters, digits, hyphens and underscores")
	case t.Player == "" || len(t.Player) > maxPlayer:
		return fmt.Errorf("its Player must have 1 to %d bytes", maxPlayer)
	case t.Expires.IsZero() || t.Expires.Sub(now) > MaxLife:
		return fmt.Errorf("it must expire within %v", MaxLife)
	}
	return nil
}

func checkKey(key []byte) error {
	if len(key) < MinKey {
		return fmt.Errorf("ticket: the key has %d bytes, and needs %d or more", len(key), MinKey)
	}
	return nil
}

// Sign returns the text that a client gives as its session's Credentials.
func Sign(key []byte, t Ticket) (string, error) {
	if err := checkKey(key); err != nil {
		return "", err
	}
	if err := t.check(time.Now()); err != nil {
		return "", fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	c := claims{Match: t.Match, Spectator: t.Spectator}
	c.Subject, c.ExpiresAt = t.Player, jwt.NewNumericDate(t.Expires)
	if t.Server != "" {
		c.Audience = jwt.ClaimStrings{t.Server}
	}
	text, err := jwt.NewWithClaims(jwt.SigningMethodHS256, c).SignedString(key)
	if len(text) > maxLength {
		return "", fmt.Errorf("%w: it takes more than %d bytes", ErrInvalid, maxLength)
	}
	return text, err
}

// parser compares signatures in constant time. Verify checks the claims itself.
var parser = jwt.NewParser(jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithStrictDecoding(), jwt.WithoutClaimsValidation())

// Verify returns the ticket that text holds, if it was signed with key. With [ErrExpired] it
// returns the ticket too, and with any other error none.
func Verify(key []byte, text string, now time.Time) (Ticket, error) {
	if err := checkKey(key); err != nil {
		return Ticket{}, err
	}
	if len(text) > maxLength {
		return Ticket{}, fmt.Errorf("%w: it takes more than %d bytes", ErrInvalid, maxLength)
	}
	var c claims
	if _, err := parser.ParseWithClaims(text, &c, func(*jwt.Token) (any, error) { return key, nil }); err != nil {
		return Ticket{}, fmt.Errorf("%w: it is damaged, or not signed with this key by HS256", ErrInvalid) // err may quote it
	}
	t := Ticket{Match: c.Match, Player: c.Subject, Spectator: c.Spectator}
	if c.ExpiresAt != nil {
		t.Expires = c.ExpiresAt.Time
	}
	if len(c.Audience) > 0 {
		t.Server = c.Audience[0]
	}
	switch err := t.check(now); {
	case err != nil:
		return Ticket{}, fmt.Errorf("%w: %w", ErrInvalid, err)
	case len(c.Audience) > 1:
		return Ticket{}, fmt.Errorf("%w: it names more than one server", ErrInvalid)
	case c.NotBefore != nil && now.Before(c.NotBefore.Time):
		return Ticket{}, fmt.Errorf("%w: its nbf has yet to come", ErrInvalid)
	case !now.Before(t.Expires):
		return t, ErrExpired
	}
	return t, nil
}
