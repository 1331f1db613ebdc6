package ticket_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/sync/server/ticket"
)

var key = []byte("a key that is only for the tests")

func Example() {
	text, err := ticket.Sign(key, ticket.Ticket{Match: "final-17", Player: "ada", Expires: time.Now().Add(time.Minute)})
	if err != nil {
		log.Fatal(err)
	}
	t, err := ticket.Verify(key, text, time.Now())
	fmt.Println(t.Match, t.Player, err)
	_, err = ticket.Verify(key, text, time.Now().Add(time.Hour))
	fmt.Println(err)
	// Output:
	// final-17 ada <nil>
	// ticket: expired
}

// plain makes a token as RFC 7515 describes it.
func plain(key []byte, algorithm, claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	text := encode([]byte(`{"alg":"`+algorithm+`","typ":"JWT"}`)) + "." + encode([]byte(claims))
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(text))
	return text + "." + encode(mac.Sum(nil))
}

func TestATicketFromAnotherLibraryIsRead(t *testing.T) {
	text := plain(key, "HS256", `{"sub":"zoë","match":"m_1","exp":1060,"aud":"eu-3","spectator":true,"iat":990}`)
	want := ticket.Ticket{Match: "m_1", Player: "zoë", Server: "eu-3", Spectator: true, Expires: time.Unix(1060, 0)}
	for now, wantErr := range map[int64]error{1000: nil, 1059: nil, 1060: ticket.ErrExpired} {
		if got, err := ticket.Verify(key, text, time.Unix(now, 0)); got != want || !errors.Is(err, wantErr) {
			t.Errorf("at %d: got %+v and %v", now, got, err)
		}
	}
}

func TestBadTicketsAreRefusedAndNotQuoted(t *testing.T) {
	const claims = `{"sub":"ada","match":"m","exp":1060}`
	good, unsigned := plain(key, "HS256", claims), plain(key, "none", claims)
	bad := []string{
		"", "match=m", good + "A", good[:len(good)-1], strings.Repeat("a", 5000),
		plain([]byte("another key, and as long as that"), "HS256", claims),
		unsigned, unsigned[:strings.LastIndex(unsigned, ".")+1],
		plain(key, "HS256", `{"sub":"ada","match":"m"}`),
		plain(key, "HS256", `{"sub":"ada","match":"m","exp":1000000}`),
		plain(key, "HS256", `{"sub":"ada","match":"m","exp":1060,"nbf":1030}`),
		plain(key, "HS256", `{"sub":"ada","match":"m","exp":1060,"aud":["a","b"]}`),
		plain(key, "HS256", `{"sub":"ada","match":"../m","exp":1060}`),
		plain(key, "HS256", `{"sub":"ada","match":"m\n","exp":1060}`),
		plain(key, "HS256", `{"match":"m","exp":1060}`),
	}
	for i := range good {
		bad = append(bad, good[:i]+string(good[i]^1)+good[i+1:])
	}
	for _, text := range bad {
		got, err := ticket.Verify(key, text, time.Unix(1000, 0))
		if !errors.Is(err, ticket.ErrInvalid) || got != (ticket.Ticket{}) || text != "" && strings.Contains(err.Error(), text) {
			t.Errorf("%q gave %+v and %v", text, got, err)
		}
	}
}

func TestSignNamesMistakes(t *testing.T) {
	soon := time.Now().Add(time.Minute)
	for want, bad := range map[string]ticket.Ticket{
		"Match":         {Player: "ada", Expires: soon},
		"Player":        {Match: "m", Expires: soon},
		"expire within": {Match: "m", Player: "ada"},
		"2048 bytes":    {Match: "m", Player: "ada", Expires: soon, Server: strings.Repeat("s", 2000)},
	} {
		if _, err := ticket.Sign(key, bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	_, signing := ticket.Sign(key[:31], ticket.Ticket{Match: "m", Player: "ada", Expires: soon})
	_, verifying := ticket.Verify(nil, plain(nil, "HS256", `{"sub":"ada","match":"m","exp":1060}`), time.Unix(1000, 0))
	if signing == nil || verifying == nil {
		t.Errorf("a short key gave %v and %v", signing, verifying)
	}
}
