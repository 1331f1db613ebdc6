// Package socket opens a WebSocket as a wire.Conn, natively or in a browser. It serves
// package websocket, and the fallback of package webtransport.
package socket

import (
	"fmt"
	"net/url"
)

// ParseURL reads a ws:// or wss:// URL, and fills in loopback for a missing host name.
func ParseURL(address string) (*url.URL, error) {
	target, err := url.Parse(address)
	switch {
	case err != nil || target.Scheme != "ws" && target.Scheme != "wss" || target.Host == "":
		return nil, fmt.Errorf("%q is not a URL such as ws://host:port or wss://host/path", address)
	case target.Hostname() == "":
		target.Host = "127.0.0.1" + target.Host
	}
	return target, nil
}
