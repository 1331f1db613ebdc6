package link

import (
	"crypto/tls"
	"errors"

	"github.com/ecsgen/ecsgen/sync/transport"
)

var errBrowser = errors.New("a browser can only join, and only by ws:// or wss://")

// Listen fails in a browser.
func Listen(string, *tls.Config) (transport.Transport, string, error) { return nil, "", errBrowser }

func dialQUIC(string, string) (transport.Transport, error) { return nil, errBrowser }
