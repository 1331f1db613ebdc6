package server_test

import (
	"compress/gzip"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/sync/server"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/lan"
	"github.com/ecsgen/ecsgen/sync/transport/quic"
	"github.com/ecsgen/ecsgen/sync/transport/websocket"
)

func TestStaticFilesAreCompressedAndStayWithinTheirFolder(t *testing.T) {
	t.Parallel()
	outer, game := t.TempDir(), strings.Repeat("\x00asm and so on ", 1000)
	web := filepath.Join(outer, "web")
	write := func(name, text string) {
		path := filepath.Join(web, name)
		check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)))
	}
	for name, text := range map[string]string{
		"index.html": "<p>", "game.wasm": game, "game.wasm.gz": game, ".env": "secret", ".git/config": "secret", "../outside": "secret", "art/secret.txt": "",
	} {
		write(name, text)
	}
	check(t, os.Symlink(filepath.Join(outer, "outside"), filepath.Join(web, "link")))
	s := start(t, server.Config{Web: web})
	s.Handle("/own", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "the game's") }))

	unzip := func(body string) string {
		return string(must(io.ReadAll(must(gzip.NewReader(strings.NewReader(body))))))
	}
	response, body := s.get("/game.wasm", "Accept-Encoding", "br, gzip;q=0.5")
	if h := response.Header; h.Get("Content-Encoding") != "gzip" || h.Get("Content-Type") != "application/wasm" || h.Get("Vary") != "Accept-Encoding" ||
		response.ContentLength != int64(len(body)) || len(body) > len(game)/10 || unzip(body) != game {
		t.Errorf("got %d bytes with %v", len(body), h)
	}
	cached := []string{"Accept-Encoding", "gzip", "If-None-Match", response.Header.Get("Etag")}
	if response, _ := s.get("/game.wasm", cached...); response.StatusCode != http.StatusNotModified {
		t.Error(response.Status)
	}
	for _, c := range []struct {
		path, want string
		header     []string
	}{
		{"/game.wasm", game, nil},
		{"/game.wasm", game, []string{"Accept-Encoding", "gzip; q=0"}},
		{"/game.wasm", "asm", []string{"Accept-Encoding", "gzip", "Range", "bytes=1-3"}},
		{"/game.wasm.gz", game, []string{"Accept-Encoding", "gzip"}},
		{"/", "<p>", []string{"Accept-Encoding", "gzip"}},
		{"/own", "the game's", nil},
	} {
		if response, body := s.get(c.path, c.header...); body != c.want || response.Header.Get("Content-Encoding") != "" {
			t.Errorf("%s with %v gave %s and %d bytes", c.path, c.header, response.Status, len(body))
		}
	}
	write("game.wasm", game+"newer")
	if _, body := s.get("/game.wasm", cached...); unzip(body) != game+"newer" {
		t.Error("a file that has changed is served as it was")
	}
	for _, path := range []string{"/.env", "/.git/config", "/link", "/../outside", "/%2e%2e/outside", "/..%2foutside", "/art", "/art/", "/metrics", "/debug/pprof/"} {
		if response, body := s.get(path); response.StatusCode == http.StatusOK || strings.Contains(body, "secret") {
			t.Errorf("%s gave %s: %s", path, response.Status, body)
		}
	}
}

func TestAPageLearnsWhereToDial(t *testing.T) {
	t.Parallel()
	s, proxied := start(t, server.Config{}), start(t, server.Config{PublicUDP: "udp.game.example:7000"})
	host, port, _ := net.SplitHostPort(s.Addr().String())
	if host != "127.0.0.1" {
		t.Errorf("by default it listens on %s", host)
	}
	for _, c := range []struct {
		*site
		asked, want string
	}{
		{s, "game.example:7777", "game.example:7777"},
		{s, "localhost:" + port, s.Addr().String()},
		{proxied, "game.example", "udp.game.example:7000"},
	} {
		want := fmt.Sprintf(`{"fingerprint":%q,"webtransport":"https://%s"}`+"\n", c.Fingerprint(), c.want)
		if _, got := c.get("/server.json", "Host", c.asked); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOneCertificateSecuresTCPAndUDP(t *testing.T) {
	t.Parallel()
	secure, fingerprint, err := lan.NewCertificate()
	check(t, err)
	s := start(t, server.Config{TLS: secure})
	for _, link := range []transport.Transport{
		must(quic.Dial(s.Addr().String(), quic.Config{Fingerprint: fingerprint})),
		must(websocket.Dial("wss://"+s.Addr().String()+"/play", websocket.Config{Fingerprint: fingerprint})),
	} {
		var e transport.Event
		s.until("an event", func() (ok bool) { e, ok = link.Poll(); return ok })
		if e.Kind != transport.Connected || s.Fingerprint() != "" {
			t.Error(e.Reason, s.Fingerprint())
		}
		check(t, link.Close())
	}
}

func TestListenNamesMistakesAndKeepsNoPort(t *testing.T) {
	t.Parallel()
	taken := must(net.ListenPacket("udp", "127.0.0.1:0"))
	open, file := hosting(seating(1), nil), filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(file, nil, 0o644))
	for want, config := range map[string]server.Config{
		"Config.Open":        {},
		"TicketKey has 0":    {Open: open, TicketKey: []byte("")},
		"negative":           {Open: open, MaxMatches: -1},
		"host:port":          {Open: open, Address: "7000"},
		"in use":             {Open: open, Address: taken.LocalAddr().String()},
		"a certificate":      {Open: open, TLS: new(tls.Config)},
		"Config.Web":         {Open: open, Web: file},
		"folder for replays": {Open: open, Replays: file},
		"not a pattern":      {Open: open, Origins: []string{"https://game.example/"}},
		"for Agones":         {Open: open, Agones: "9358"},
	} {
		if _, err := server.Listen(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	check(t, taken.Close())
	for range 2 {
		s := start(t, server.Config{Address: taken.LocalAddr().String()})
		s.stop()
		<-s.stopped
		check(t, s.err)
	}
}
