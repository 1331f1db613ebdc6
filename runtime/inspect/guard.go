package inspect

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// policy lets the page load its own files and nothing else, and keeps strings out of every markup sink.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

func secure(h http.Header) {
	h.Set("Content-Security-Policy", policy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

// hostOf drops a port, brackets and a final dot.
func hostOf(address string) string {
	if host, _, err := net.SplitHostPort(address); err == nil {
		address = host
	}
	return strings.ToLower(strings.TrimSuffix(strings.Trim(address, "[]"), "."))
}

// admit returns an error unless a request comes from the page itself, or from no browser at all.
//
// Host is checked because another site can point its own name at this machine, after
// which the browser counts the two as one origin.
func (c config) admit(r *http.Request) error {
	host := hostOf(r.Host)
	if ip, _ := netip.ParseAddr(host); !ip.IsLoopback() && host != "localhost" && !slices.Contains(c.hosts, host) {
		return refuse(http.StatusForbidden, "the inspector does not answer as %q: use localhost, or allow that name with inspect.WithHosts", host)
	}
	if origin := r.Header.Get("Origin"); origin != "" {
		if u, err := url.Parse(origin); err != nil || !strings.EqualFold(u.Host, r.Host) {
			return refuse(http.StatusForbidden, "the inspector does not answer pages of %q; a proxy in front of it must keep the Host header", origin)
		}
	}
	// An image or a script tag sends no Origin. A link from elsewhere may open the page, though.
	link := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document" && !r.URL.Query().Has("get")
	if site := r.Header.Get("Sec-Fetch-Site"); (site == "cross-site" || site == "same-site") && !link {
		return refuse(http.StatusForbidden, "the inspector does not answer other sites")
	}
	return nil
}
