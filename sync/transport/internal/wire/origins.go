package wire

import (
	"fmt"
	"net/url"
	"path"
	"strings"
)

// Origins are the patterns of the pages from which a browser may connect.
type Origins struct{ patterns []string }

// NewOrigins checks patterns for [path.Match]. Each has a host, with or without a scheme.
func NewOrigins(patterns []string) (Origins, error) {
	var o Origins
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" || strings.HasSuffix(pattern, "/") {
			return Origins{}, fmt.Errorf("the origin %q is not a pattern such as game.example or https://*.game.example", pattern)
		}
		o.patterns = append(o.patterns, strings.ToLower(pattern))
	}
	return o, nil
}

// Check returns why a request with this Origin header may not connect, or nil. A native
// client sends none. If the server has pages, own is the request's Host header.
func (o Origins) Check(origin, own string) error {
	page, err := url.Parse(strings.ToLower(origin))
	if origin == "" || err == nil && (own != "" && strings.EqualFold(page.Host, own) || o.match(page)) {
		return nil
	}
	return fmt.Errorf("the origin %q is not among the host's Config.Origins", origin)
}

func (o Origins) match(page *url.URL) bool {
	for _, pattern := range o.patterns {
		name := page.Host
		if strings.Contains(pattern, "://") {
			name = page.Scheme + "://" + page.Host
		}
		if matched, _ := path.Match(pattern, name); matched { // NewOrigins has checked the pattern
			return true
		}
	}
	return false
}
