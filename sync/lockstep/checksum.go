package lockstep

import "github.com/ecsgen/ecsgen/generated/syncdata"

// compares reports whether the checksums after a tick are compared. A match's last
// tick always is, unless none are.
func (s *Session) compares(tick uint64) bool {
	interval := uint64(s.rules.ChecksumInterval)
	return interval != 0 && ((tick+1)%interval == 0 || tick+1 == s.rules.EndTick)
}

// A comparison pairs a client's checksums with the host's. Either peer may get to a
// tick first, and the host skips those that a full connection won't take.
type comparison struct {
	own, host queue[syncdata.ChecksumMessage]
}

// mismatch consumes pairs up to the first that differs, and returns its tick.
func (c *comparison) mismatch() (tick uint64, found bool) {
	for c.own.len() > 0 && c.host.len() > 0 {
		own, host := c.own.all()[0], c.host.all()[0]
		if own.Tick <= host.Tick {
			c.own.drop(1)
		}
		if host.Tick <= own.Tick {
			c.host.drop(1)
		}
		if own.Tick == host.Tick && own.Checksum != host.Checksum {
			return own.Tick, true
		}
	}
	// The host is never this far behind, so it will not send these.
	c.own.drop(max(c.own.len()-4*history, 0))
	return 0, false
}
