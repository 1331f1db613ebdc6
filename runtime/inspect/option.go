package inspect

import (
	"fmt"
	"strings"
)

// An Option changes what [New] or [OpenFile] makes.
type Option func(*config)

type config struct {
	hosts  []string
	memory int64
}

// WithHosts lets a browser reach the page by these names or addresses, on any port, beside
// localhost and the loopback addresses. It may be repeated. It authenticates nobody.
func WithHosts(hosts ...string) Option {
	return func(c *config) {
		for _, host := range hosts {
			if hostOf(host) == "" || strings.ContainsAny(host, "/*") {
				panic(fmt.Sprintf("inspect: %q is not a host: give a whole name or an address, such as devbox.example.com", host))
			}
			c.hosts = append(c.hosts, hostOf(host))
		}
	}
}

// WithMemoryLimit bounds the bytes of each state that [OpenFile] reads. The default is 1 GiB.
func WithMemoryLimit(limit int64) Option {
	if limit < 1 {
		panic(fmt.Sprintf("inspect: a memory limit cannot be %d bytes: give 1 or more", limit))
	}
	return func(c *config) { c.memory = limit }
}

func configure(options []Option) config {
	c := config{memory: 1 << 30}
	for _, apply := range options {
		apply(&c)
	}
	return c
}
