//go:build unix

package main

import (
	"context"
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

	"github.com/ecsgen/ecsgen/examples/skirmish/link"
	"github.com/ecsgen/ecsgen/examples/skirmish/match"
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/lan"
)

func TestItLinksNoGraphics(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	check(t, err)
	if deps := string(out); strings.Contains(deps, "ebiten") || strings.Contains(deps, "\nimage") || !strings.Contains(deps, "skirmish/sim") {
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

func TestADrainingServerRefusesNewcomersAndPlaysOnUntilItsPlayersLeave(t *testing.T) {
	t.Parallel()
	p := start(t, "-drain", "1h", "-seconds", "3600")
	m := p.player(p.join, match.Lockstep)
	p.until("a ship", func() bool { return m.World.Ships().Count() > 0 })
	check(t, p.Process.Signal(syscall.SIGTERM))
	p.logged("draining", "deadline")
	if got := p.get("/healthz"); got != "503 draining\n" {
		t.Error(got)
	}
	var err error
	late, tick := dial(t, p.join, match.Lockstep), m.World.Tick()
	p.until("a refusal", func() bool { err = late.Update(time.Now()); return err != nil })
	if !errors.Is(err, session.ErrRefused) || !strings.Contains(err.Error(), "shutting down") {
		t.Error(err)
	}
	p.until("more play", func() bool { return m.World.Tick() > tick+20 })
	p.players = nil
	check(t, m.Close())
	p.exitsCleanly()
}

func TestADrainingServerTakesBackALostPlayer(t *testing.T) {
	terminated, stop := context.WithCancel(t.Context())
	stop()
	check(t, admit(terminated)(session.Request{Reclaimed: true}))
}

func TestAnAddressWithoutAHostAdmitsOnlyThisMachine(t *testing.T) {
	listener, err := link.ListenTCP(":0")
	check(t, err)
	defer listener.Close()
	if !strings.HasPrefix(listener.Addr().String(), "127.0.0.1:") {
		t.Error(listener.Addr())
	}
}

func TestAtTheDeadlineTheMatchIsFinishedAndRecorded(t *testing.T) {
	t.Parallel()
	for _, mode := range []match.Mode{match.Rollback, match.State} {
		file := filepath.Join(t.TempDir(), "match.replay")
		p := start(t, "-drain", "0", "-seconds", "3600", "-mode", string(mode), "-record", file)
		m := p.player(p.join, mode)
		p.until("a ship", func() bool { return m.World.Ships().Count() > 0 })
		check(t, p.Process.Signal(syscall.SIGTERM))
		p.until("the end", m.Over)
		p.exitsCleanly()

		r, err := match.Watch(file, nil)
		check(t, err)
		check(t, errors.Join(r.Skip(time.Hour), r.Close()))
		if phase := m.World.Core.Match().Phase; phase != core.PhaseFinished || r.World.Tick() != m.World.Tick() {
			t.Errorf("%s: the player is at tick %d in phase %v, and the replay at %d", mode, m.World.Tick(), phase, r.World.Tick())
		}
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
	p.player(p.join+"#"+fingerprint, match.Lockstep)
	m := p.player(strings.Replace(p.page, "https", "wss", 1)+"/play#"+fingerprint, match.Lockstep)
	p.until("the start", func() bool { return m.World.Tick() > 0 })
	check(t, p.Process.Signal(syscall.SIGTERM))
	p.exitsCleanly()
}
