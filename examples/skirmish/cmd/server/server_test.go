//go:build unix

package main

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/match"
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/sync/server/ticket"
	"github.com/ecsgen/ecsgen/sync/transport/lan"
)

func TestItLinksNoGraphics(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	check(t, err)
	if deps := string(out); strings.Contains(deps, "ebiten") || strings.Contains(deps, "\nimage") || !strings.Contains(deps, "skirmish/sim") {
		t.Error(deps)
	}
}

func TestTheGameLinksNoServer(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "../..").Output()
	check(t, err)
	if deps := string(out); strings.Contains(deps, "prometheus") || strings.Contains(deps, "sync/server\n") || !strings.Contains(deps, "ebiten") {
		t.Error(deps)
	}
}

func TestAnIdleServerIsHealthyAndExitsAtOnce(t *testing.T) {
	t.Parallel()
	p := start(t, "-drain", "1h")
	if got := p.get("/healthz"); got != "200 ok\n" {
		t.Error(got)
	}
	check(t, p.Process.Signal(syscall.SIGTERM))
	p.exitsCleanly()
}

func TestADrainingServerWarnsItsPlayersAndRefusesNewcomers(t *testing.T) {
	t.Parallel()
	p := start(t, "-drain", "1h", "-seconds", "3600")
	s := p.player(p.join)
	p.untilFlying(s)
	check(t, p.Process.Signal(syscall.SIGTERM))
	p.until("the warning", func() bool { return strings.Contains(s.Status().Warning, "shutting down") })
	if got := p.get("/healthz"); got != "503 draining\n" {
		t.Error(got)
	}
	p.expect(p.player(p.join), "Cannot join", "shutting down")
	tick := s.World.Tick()
	p.until("more play", func() bool { return s.World.Tick() > tick+20 })
	p.players = nil
	check(t, s.Close())
	p.exitsCleanly()
}

func TestAnInspectorWithoutAHostAdmitsOnlyThisMachine(t *testing.T) {
	t.Parallel()
	p := start(t, "-inspect", ":0")
	p.untilFlying(p.player(p.join))
	if p.page = p.logged("inspecting", "page"); !strings.HasPrefix(p.page, "http://127.0.0.1:") || !strings.HasPrefix(p.get("/"), "200 ") {
		t.Error(p.page, p.get("/"))
	}
}

func TestAtTheDeadlineTheMatchIsStoppedWithNoWinnerAndRecorded(t *testing.T) {
	t.Parallel()
	for _, mode := range []match.Mode{match.Rollback, match.State} {
		p := start(t, "-drain", "0", "-seconds", "3600", "-mode", string(mode), "-replays", t.TempDir())
		s := p.player(p.join)
		p.untilFlying(s)
		check(t, p.Process.Signal(syscall.SIGTERM))
		p.expect(s, "Match stopped", "shutting down")
		p.exitsCleanly()

		r, err := match.Watch(p.logged("recording", "file"), nil)
		check(t, err)
		check(t, errors.Join(r.Skip(time.Hour), r.Close()))
		if r.Status().Title != "Match stopped" || r.World.Tick() != s.World.Tick() {
			t.Errorf("%s: the player is at tick %d, and the replay at %d with %+v", mode, s.World.Tick(), r.World.Tick(), r.Status())
		}
	}
}

func TestAMatchGoesOnWhileItsOnlyPlayerIsCatchingUp(t *testing.T) {
	t.Parallel()
	p := start(t, "-seconds", "3600")
	first := p.player(p.join)
	p.untilFlying(first)
	late := p.player(p.join)
	p.until("its hello", func() bool { return late.Session.Stats().BytesSent > 0 })
	p.players = p.players[:1]
	p.until("its seat", func() bool { return strings.Contains(p.logged("connected", "detail"), "seat 1") })
	p.players = nil
	check(t, first.Close())
	p.logged("left", "tick")

	p.players = append(p.players, late)
	p.untilFlying(late)
	tick := late.World.Tick()
	p.until("more play", func() bool { return late.World.Tick() > tick+20 || late.Over() })
	if late.World.Core.Match().Phase == core.PhaseFinished {
		t.Error("the match was called off")
	}
}

func TestTicketsChooseAmongMatches(t *testing.T) {
	t.Parallel()
	const secret = "a key that is only for the tests"
	file := filepath.Join(t.TempDir(), "key")
	check(t, os.WriteFile(file, []byte(secret+"\n"), 0o600))
	p := start(t, "-tickets", file, "-matches", "2")
	invited := func(name string) *match.Series {
		text, err := ticket.Sign([]byte(secret), ticket.Ticket{Match: name, Player: "ada", Expires: time.Now().Add(time.Hour)})
		check(t, err)
		return p.player(p.join, func(o *match.Options) { o.Ticket = text })
	}
	p.expect(p.player(p.join), "Cannot join", "needs an invitation")
	p.untilFlying(invited("one"))
	p.untilFlying(invited("two"))
	p.expect(invited("three"), "Cannot join", "busy with other matches")

	check(t, os.WriteFile(file, nil, 0o600))
	if out, err := exec.CommandContext(t.Context(), binary, "-listen", ":0", "-tickets", file).CombinedOutput(); err == nil || !strings.Contains(string(out), "has 0 bytes") {
		t.Errorf("an empty key gave %v: %s", err, out)
	}
}

func TestOneCertificateSecuresBothTransports(t *testing.T) {
	t.Parallel()
	secure, fingerprint, err := lan.NewCertificate()
	check(t, err)
	secret, err := x509.MarshalPKCS8PrivateKey(secure.Certificates[0].PrivateKey)
	check(t, err)
	both := filepath.Join(t.TempDir(), "both.pem")
	chain := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificates[0].Certificate[0]})
	check(t, os.WriteFile(both, append(chain, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})...), 0o600))

	p := start(t, "-cert", both, "-key", both, "-players", "2", "-drain", "0")
	p.player(p.join + "#" + fingerprint)
	m := p.player(strings.Replace(p.page, "https", "wss", 1) + "/play#" + fingerprint)
	p.until("the start", func() bool { return m.World.Tick() > 0 })
	check(t, p.Process.Signal(syscall.SIGTERM))
	p.exitsCleanly()
}
