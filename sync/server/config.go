package server

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/ecsgen/ecsgen/sync/server/ticket"
)

// Config holds a server's settings. Only Open must be set.
type Config struct {
	// Open makes the game of a new match, when its first client has come. It runs on that
	// match's goroutine, so several calls may overlap.
	Open func(*Match) (Game, error)

	// Address is the port for TCP and UDP alike. Without a host name, as in ":7000", it admits only
	// this machine; "0.0.0.0:7000" admits others. An empty address or port 0 picks a free port.
	Address string
	// TLS has the certificate for HTTPS, QUIC and WebTransport. Without it HTTP and WebSocket are
	// unencrypted, and UDP gets a new certificate with [Server.Fingerprint].
	TLS *tls.Config
	// Origins lists other sites whose pages may join, as in package websocket. The server's own pages always may.
	Origins []string
	// PublicUDP is the host:port at which browsers reach the UDP port, if that is not where they
	// reach the pages, as behind an HTTP proxy.
	PublicUDP string
	// Web is a folder of static files to serve.
	Web string

	// TicketKey, unless nil, admits only clients whose Credentials are a ticket signed with it.
	TicketKey []byte
	// Name is what a ticket's Server must be, if it has one. The default is the machine's host name,
	// which under Agones is the GameServer's name.
	Name string

	// Replays is a folder in which each match that starts is recorded.
	Replays string
	// Metrics is an address of its own at which to serve /metrics to Prometheus. It is read as Address is.
	Metrics string
	// Log is slog's default unless set. It is given no key, ticket, credentials or token.
	Log *slog.Logger

	// MaxMatches is how many matches may admit players at a time. The default is 16.
	MaxMatches int
	// MaxConnections bounds the clients by UDP, and likewise those by WebSocket. The default is 512.
	MaxConnections int
	// Interval is the time between a match's updates. The default is 4 ms.
	Interval time.Duration
	// WaitLimit is how long a match may wait for its players before it starts. The default is 10 minutes.
	WaitLimit time.Duration
	// FreezeLimit is how long Open or one update may take before the match counts as frozen, and its
	// players are disconnected. The default is 30 seconds.
	FreezeLimit time.Duration

	// Drain is how long matches may go on once Run's context has ended. The default is 20 seconds,
	// and a negative value is no time.
	Drain time.Duration
	// StopAfter, if set, is how many matches the server plays in all before Run returns.
	StopAfter int
	// IdleLimit, if set, has Run return once there has been no match for so long. Under
	// Agones the time counts only while the server is allocated, and the default is 2 minutes.
	IdleLimit time.Duration

	// Agones is the URL of an Agones sidecar's REST API: see [AgonesFromEnvironment].
	Agones string
	// SelfAllocate lets clients into a server that Agones has not allocated. It then allocates itself.
	SelfAllocate bool
}

func (c Config) withDefaults() (Config, error) {
	switch {
	case c.Open == nil:
		return c, errors.New("set Config.Open, which makes each match's game")
	case c.TicketKey != nil && len(c.TicketKey) < ticket.MinKey:
		return c, fmt.Errorf("TicketKey has %d bytes, and needs %d or more", len(c.TicketKey), ticket.MinKey)
	case min(c.MaxMatches, c.MaxConnections, c.StopAfter) < 0 || min(c.Interval, c.WaitLimit, c.FreezeLimit, c.IdleLimit) < 0:
		return c, errors.New("a limit is negative: give 0 for the default")
	}
	if c.Name == "" {
		c.Name, _ = os.Hostname() // without one, a ticket that names a server is refused
	}
	c.TicketKey = bytes.Clone(c.TicketKey)
	c.Log = cmp.Or(c.Log, slog.Default())
	c.MaxMatches = cmp.Or(c.MaxMatches, 16)
	c.MaxConnections = cmp.Or(c.MaxConnections, 512)
	c.Interval = cmp.Or(c.Interval, 4*time.Millisecond)
	c.WaitLimit = cmp.Or(c.WaitLimit, 10*time.Minute)
	c.FreezeLimit = cmp.Or(c.FreezeLimit, 30*time.Second)
	c.Drain = max(cmp.Or(c.Drain, 20*time.Second), 0)
	if c.Agones != "" {
		c.IdleLimit = cmp.Or(c.IdleLimit, 2*time.Minute)
	}
	return c, cmp.Or(checkWeb(c.Web), checkReplays(c.Replays))
}
