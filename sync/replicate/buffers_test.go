package replicate

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/quarry"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// A dig is a match in the quarry.
type dig struct {
	match
	w       *quarry.World
	diggers []*digger
}

type digger struct {
	*Session
	w    *quarry.World
	link *simnet.Client
}

func newDig(t testing.TB, link simnet.Link, tiles int, c Config) *dig {
	d := &dig{match: match{TB: t, net: simnet.New(1, link)}, w: quarry.NewWorld(quarry.WithTilesLength(tiles))}
	c.Dedicated, c.MaxPlayers = true, 4
	var err error
	d.host, err = Host(quarry.NewSchedule(d.w, nil), d.net.Host(), c)
	d.must(err)
	return d
}

func (d *dig) enter(w *quarry.World, c Config) *digger {
	p := &digger{w: w, link: d.net.Dial()}
	var err error
	p.Session, err = Join(quarry.NewSchedule(w, nil), p.link, c)
	d.must(err)
	d.diggers = append(d.diggers, p)
	return p
}

func (d *dig) play(frames int) {
	for range frames {
		d.run(1)
		for _, p := range d.diggers {
			if err := p.Update(d.net.Now()); err != nil {
				d.Fatal(err)
			}
		}
	}
}

func (d *dig) mirroredIn(w *quarry.World) bool {
	return slices.Equal(w.ReadTiles(), d.w.ReadTiles()) && slices.Equal(w.ReadSigns(), d.w.ReadSigns())
}

// received returns the bytes that reach a client in so many frames.
func (d *dig) received(p *digger, frames int) int {
	_, before := p.link.Traffic()
	d.play(frames)
	_, after := p.link.Traffic()
	return int(after.Bytes - before.Bytes)
}

func scramble(w *quarry.World, r *rand.Rand) {
	for i := range w.ReadTiles() {
		w.SetTilesCell(i, uint16(r.Uint32()))
	}
}

func TestBuffersEqualTheHostsOnceChangesStop(t *testing.T) {
	d, r := newDig(t, awful, 5000, Config{BytesPerSecond: 20_000}), rand.New(rand.NewPCG(1, 2))
	var saves [][]byte
	for _, tiles := range []int{0, 70, 4999, 5000, 9001} {
		w := quarry.NewWorld(quarry.WithTilesLength(tiles), quarry.WithSignsLength(tiles%9))
		scramble(w, r)
		saves = append(saves, w.AppendSnapshot(nil))
	}
	meddle := func() {
		tiles, signs := len(d.w.ReadTiles()), len(d.w.ReadSigns())
		switch chance := r.IntN(40); {
		case chance == 0:
			d.must(d.w.Restore(saves[r.IntN(len(saves))]))
		case chance < 5 && signs > 0:
			var sign quarry.Sign
			sign.Text.Set([]string{"", "keep out", "巡逻"}[r.IntN(3)])
			sign.Lit = r.IntN(2) == 0
			d.w.SetSignsCell(r.IntN(signs), sign)
		case chance < 10 && tiles > 0:
			first := r.IntN(tiles)
			copy(d.w.Tiles()[first:], slices.Repeat([]uint16{uint16(r.IntN(2))}, 300))
		case tiles > 0:
			d.w.SetTilesCell(r.IntN(tiles), uint16(r.Uint32()))
		}
		d.w.SetSecretsCell(0, 7)
	}
	var file bytes.Buffer
	first := d.enter(quarry.NewWorld(), Config{Config: session.Config{Replay: &file}, KeepRecent: 4 * time.Second})
	for round := range 6 {
		switch round {
		case 1:
			d.enter(quarry.NewWorld(quarry.WithTilesLength(99_999)), Config{})
		case 3: // it reconnects in its old world
			old := d.diggers[1]
			old.link.Partition()
			d.diggers = d.diggers[:1]
			w := quarry.Bind(old.w.Clone())
			d.enter(w, Config{Config: session.Config{Token: old.Token()}})
		}
		d.each = meddle
		d.play(120)
		d.each = nil
		d.play(200)
		for i, p := range d.diggers {
			if !d.mirroredIn(p.w) || p.FastForwarding() || p.w.ReadSecrets()[0] != 0 {
				t.Fatalf("in round %d client %d differs", round, i)
			}
		}
	}
	second, third := quarry.NewWorld(), quarry.NewWorld()
	cam, err := first.PlayRecent(second.World)
	d.must(err)
	player, err := playFile(file.Bytes(), third.World)
	d.must(err)
	if playOut(cam, func() {}) != nil || playOut(player, func() {}) != nil || !d.mirroredIn(second) || !d.mirroredIn(third) {
		t.Error("a demo differs")
	}
	d.w.SetSecretsCell(0, 0)
	d.must(d.w.Restore(saves[1]))
	d.must(d.host.End())
	if d.play(120); first.State() != session.Ended || !d.mirroredIn(first.w) {
		t.Error("the last update lacks the last change")
	}
}

func TestABufferCostsOnlyTheBlocksThatChanged(t *testing.T) {
	d := newDig(t, steady, 20_000, Config{})
	scramble(d.w, rand.New(rand.NewPCG(1, 2)))
	p := d.enter(quarry.NewWorld(), Config{})
	d.play(480)
	idle := d.received(p, 60)
	save := d.w.AppendSnapshot(nil)
	d.w.SetTilesCell(777, 1)
	one := d.received(p, 60) - idle
	d.must(d.w.Restore(save))
	restored := d.received(p, 60) - idle
	if idle > 600 || max(one, restored) > 200 || !d.mirroredIn(p.w) {
		t.Errorf("an idle second takes %d bytes, one cell %d more, and a restore that undoes it %d", idle, one, restored)
	}

	d.each = func() { d.w.SetTilesCell(0, uint16(d.host.Moment()+1)) }
	d.play(120)
	if shown := p.w.ReadTiles()[0]; uint64(shown) != p.w.Tick()/3*3 {
		t.Errorf("tick %d shows the cell of tick %d", p.w.Tick(), shown)
	}
	if n := alloctest.Steady(func() { d.play(100) }); n != 0 {
		t.Errorf("100 ticks make %v allocations", n)
	}
}

func TestALargeBufferSharesTheBudgetWithEntities(t *testing.T) {
	const budget, tiles = 16_000, 20_000
	d, r := newDig(t, steady, tiles, Config{BytesPerSecond: budget}), rand.New(rand.NewPCG(1, 2))
	scramble(d.w, r)
	var carts []ecs.Entity
	for range 200 {
		carts = append(carts, d.w.Spawn(quarry.CartTemplate))
	}
	d.each = func() {
		for _, e := range carts {
			d.w.SetLoadMass(e, r.Uint64())
		}
		d.w.SetTilesCell(0, uint16(r.Uint32()))
	}
	p := d.enter(quarry.NewWorld(), Config{})
	frames, bytes, progress := 0, 0, 0.0
	for ; p.Progress() < 1; frames++ {
		bytes += d.received(p, 1)
		if p.Progress() < progress || frames > 520 || frames > 30 && p.FastForwarding() != (p.Progress() < 1) {
			t.Fatalf("frame %d has a progress of %v after %v", frames, p.Progress(), progress)
		}
		progress = p.Progress()
		for _, e := range carts {
			if known := p.client.replica(d.host.NetworkID(e)); frames > 60 && (known == nil || d.w.Tick()-known.newest().stamp > 45) {
				t.Fatalf("in frame %d a cart is starved", frames)
			}
		}
	}
	if 60*bytes > budget*frames*105/100 || !slices.Equal(p.w.ReadTiles()[1:], d.w.ReadTiles()[1:]) {
		t.Errorf("the transfer took %d bytes in %d frames", bytes, frames)
	}
}

func TestAFirstTransferGrowsWithTheBufferAndAnEvenOneIsAlmostFree(t *testing.T) {
	for _, c := range []struct{ tiles, scrambled, bytes, frames int }{{30_000, 1, 63_000, 120}, {300_000, 1, 615_000, 240}, {2_000_000, 0, 1000, 60}} {
		d := newDig(t, steady, c.tiles, Config{BytesPerSecond: 1 << 20})
		if c.scrambled != 0 {
			scramble(d.w, rand.New(rand.NewPCG(1, 2)))
		}
		p := d.enter(quarry.NewWorld(), Config{})
		if bytes := d.received(p, c.frames); bytes > c.bytes || !d.mirroredIn(p.w) {
			t.Errorf("%d tiles took %d bytes, and are at %v", c.tiles, bytes, p.Progress())
		}
	}
}

func TestAMalformedBufferMessageChangesNothing(t *testing.T) {
	d := newDig(t, steady, 100, Config{})
	p := d.enter(quarry.NewWorld(), Config{})
	d.play(60)
	before := p.w.Checksum()
	for name, numbers := range map[string][]uint64{
		"no such buffer": {2, 100, 0}, "too long": {0, 1 << 40, 0}, "too much missing": {0, 100, 101},
		"past the end": {0, 100, 0, 99, 2<<1 | 1, 1, 1}, "a wrapping run": {0, 100, 0, 1<<64 - 1, 2<<1 | 1, 1, 1}, "an empty run": {0, 100, 0, 0, 0},
		"cut short": {0, 100, 0, 0, 1<<1 | 1, 1, 1, 5, 2 << 1, 1}, "too much work": {0, 1 << 24, 0, 0, 1<<25 | 1, 1, 1}, "a bad bool": {1, 1, 0, 0, 1 << 1, 0, 0, 2},
	} {
		err := p.client.Handle(received(kindBuffer, peer.Numbers(nil, kindBuffer, append([]uint64{1}, numbers...)...)[1:]))
		if p.client.showBuffers(1); err == nil || p.w.Checksum() != before {
			t.Errorf("%s: it was taken", name)
		}
	}
}
