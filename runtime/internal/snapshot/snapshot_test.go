package snapshot

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
	"github.com/ecsgen/ecsgen/schema"
	"github.com/ecsgen/ecsgen/schema/source"
)

const declarations = `
fragments:
  Unit: {toggle: true, fields: {Health: uint8, Name: {type: string, max: 4}}}
singletons: {Score: {fields: {V: {type: uint8, default: 5}}}}
buffers: {Tiles: {type: uint8, length: 2}}
archetypes: {Hero: {fragments: [Unit], defaults: {Unit: {Health: 9, Name: ab}}}}
`

func newWorld(t *testing.T, yaml string, heroes int) *store.World {
	t.Helper()
	model, errs := schema.Load([]source.File{{Name: "schema.yaml", Data: []byte(yaml)}}, schema.Options{Package: "game"})
	if err := errs.Err(); err != nil {
		t.Fatal(err)
	}
	w := store.New(store.NewLayout(model.Schema, nil), store.Config{Seed: 7, TickRate: 60})
	w.SpawnBatchInto(make([]store.Entity, heroes), w.Template(desc.ID("game.Hero")), heroes)
	return w
}

func u32(values ...uint32) (b []byte) {
	for _, v := range values {
		b = binary.LittleEndian.AppendUint32(b, v)
	}
	return b
}

// byHand spells out, from docs/formats.md, the snapshot of a world with two heroes.
func byHand(w *store.World, version uint32) []byte {
	descriptor := w.Layout().Schema().Encoded
	b := slices.Concat([]byte("ECSGSNAP"), u32(version, uint32(len(descriptor))), descriptor)
	if version >= 2 {
		b = slices.Concat(b, u32(4, 0), u32(2), []byte{1, 0}) // no data files, and one origin
	}
	b = slices.Concat(b,
		u32(0, 0, 7, 0, 60),     // tick, seed and tick rate
		u32(2, 0),               // slots, and the dead
		u32(1, 1), []byte{0, 0}, // one table, and its key
		u32(2, 0, 1, 1, 1),             // its rows and handles
		[]byte{9, 9},                   // Health
		[]byte("\x02\x00ab\x02\x00ab"), // Name
		[]byte{0, 0},                   // neither is off
		[]byte{5},                      // Score
		u32(2), []byte{0, 0},           // Tiles
	)
	return binary.LittleEndian.AppendUint64(b, xxh3.Hash(b))
}

func TestASnapshotIsAsTheFormatSays(t *testing.T) {
	w := newWorld(t, declarations, 2)
	if got, want := Append([]byte("before"), w), append([]byte("before"), byHand(w, 2)...); !bytes.Equal(got, want) {
		t.Errorf("got\n%q, want\n%q", got, want)
	}
	for version := uint32(1); version <= latestVersion; version++ {
		other := newWorld(t, declarations, 5)
		if err := Restore(other, byHand(w, version)); err != nil || other.Checksum() != w.Checksum() {
			t.Errorf("version %d restores another state: %v", version, err)
		}
	}
}

func TestBadDataIsRefusedByKindAndChangesNothing(t *testing.T) {
	w := newWorld(t, declarations, 1)
	good, before := byHand(w, 2), w.Checksum()
	refuse := func(data []byte, want error) {
		t.Helper()
		if err := Restore(w, data); !errors.Is(err, want) || w.Checksum() != before {
			t.Fatalf("%q: got %v, want %v and the same state", data, err, want)
		}
	}
	refuse([]byte("not a save"), ErrNotSnapshot)
	refuse(byHand(w, 3), ErrVersion)
	refuse(byHand(w, 0), store.ErrDamaged)
	refuse(Append(nil, newWorld(t, declarations+"events: {Ping: {}}", 1)), ErrSchema)
	for i := len(Magic) + 4; i < len(good); i++ {
		flipped := bytes.Clone(good)
		flipped[i] ^= 1
		refuse(flipped, store.ErrDamaged)
		refuse(good[:i], store.ErrDamaged)
	}
}

func TestAWorldOpensFromItsSnapshotWithinABudget(t *testing.T) {
	const budget = 1 << 20
	data := Append(nil, newWorld(t, declarations, 100))
	s, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	w, left, err := OpenEmpty(s, budget)
	if err != nil || left <= 0 || left >= budget || !s.Fits(w) {
		t.Fatalf("%d bytes are left: %v", left, err)
	}
	if err := w.RestoreState(s.Sections, left); err != nil || !bytes.Equal(Append(nil, w), data) {
		t.Errorf("the opened world differs: %v", err)
	}
	if _, _, err := OpenEmpty(s, budget-left); !errors.Is(err, store.ErrTooLarge) {
		t.Errorf("with nothing to spare: %v", err)
	}
	if _, _, err := OpenDescriptor([]byte("{}"), budget); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("an empty descriptor: %v", err)
	}
}

func TestAnImageHasWholeValuesAndGivesTheSnapshotBack(t *testing.T) {
	w := newWorld(t, declarations+"systems: {Watch: {changed: Unit, read: Ping}, Count: {removed: Unit}}\nevents: {Ping: {}}", 3)
	w.Despawn(ImageOf(w).Tables[0].Entities.At(0))
	s, err := Parse(Append(nil, w))
	if err != nil {
		t.Fatal(err)
	}
	m, err := ReadImage(w, s, 0)
	if err != nil {
		t.Fatal(err)
	}
	if back := m.Snapshot(w); !back.Fits(w) || !bytes.Equal(back.State, s.State) || !bytes.Equal(back.Origins, s.Origins) {
		t.Errorf("got back %+v, want %+v", back.Sections, s.Sections)
	}
	const hero = "\x09\x02\x00ab"
	rest := &m.Tables[0]
	for _, half := range []TableImage{rest.Cut(1), rest.Cut(1)} {
		if half.Entities.Len() != 1 || string(half.Parts[0].Values) != hero || !slices.Equal(half.Origins, []store.Origin{1}) {
			t.Errorf("a row is %+v", half)
		}
	}
	if m.Dead.Len() != 1 || string(m.Removals[0][0].Values) != hero {
		t.Errorf("the dead are %v, and the removals %v", m.Dead, m.Removals)
	}
}
