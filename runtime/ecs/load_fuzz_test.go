package ecs_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

const fuzzLimit = 4 << 20

// wantModest fails if reading a snapshot allocates far more than its limit.
func wantModest(t *testing.T, read func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	read()
	runtime.ReadMemStats(&after)
	if n := after.TotalAlloc - before.TotalAlloc; n > 8*fuzzLimit {
		t.Errorf("allocated %d bytes under a limit of %d", n, fuzzLimit)
	}
}

// readAnything gives a snapshot to every reader, and returns how many took it.
func readAnything(t *testing.T, base *ecs.World, descriptor, state []byte) (accepted int) {
	snapshot, limit := sealSnapshot(descriptor, state), ecs.WithMemoryLimit(fuzzLimit)
	worlds, errs := [3]*ecs.World{base.Clone(), base.Clone()}, [3]error{}
	wantModest(t, func() {
		errs[0], errs[1] = worlds[0].Restore(snapshot), worlds[1].Load(snapshot, limit, ecs.AllowAnyLoss())
		worlds[2], errs[2] = ecs.Open(snapshot, limit)
	})
	if errs[2] == nil && errs[1] != nil && !errors.Is(errs[1], ecs.ErrTooLarge) {
		t.Fatalf("Open takes what Load refuses: %v", errs[1])
	}
	for i, w := range worlds {
		if errs[i] != nil {
			if w != nil && w.Checksum() != base.Checksum() {
				t.Fatalf("reader %d failed and changed the world: %v", i, errs[i])
			}
			continue
		}
		accepted++
		saved := w.AppendSnapshot(nil)
		if _, got := splitSnapshot(saved); i != 1 && !bytes.Equal(got, state) {
			t.Fatalf("reader %d took a state that it writes otherwise", i)
		}
		again, err := ecs.Open(saved)
		if err = errors.Join(err, w.Dynamic().Verify()); err != nil {
			t.Fatalf("reader %d: %v", i, err)
		}
		if !bytes.Equal(again.AppendSnapshot(nil), saved) || ecs.Diff(w, base).Empty() != (w.Checksum() == base.Checksum()) {
			t.Fatalf("reader %d: the round trip or the diff is wrong", i)
		}
		for _, e := range slices.Collect(w.Entities(nil)) {
			w.Despawn(e)
		}
		if err := w.Dynamic().Verify(); err != nil {
			t.Fatalf("reader %d, once emptied: %v", i, err)
		}
	}
	return accepted
}

func FuzzSnapshot(f *testing.F) {
	w, _ := busyWorld(f)
	descriptor, state := splitSnapshot(w.save())
	f.Add(descriptor, state)
	f.Add(bytes.ReplaceAll(descriptor, []byte("game"), []byte("old")), state)
	f.Add(bytes.Replace(descriptor, []byte(`"relation":"clear"`), []byte(`"cycles":true`), 1), state)
	f.Fuzz(func(t *testing.T, descriptor, state []byte) { readAnything(t, w.World, descriptor, state) })
}

// Random bytes seldom leave JSON valid, so this swaps whole tokens of the descriptor.
func TestMutatedSnapshotsAreRefusedOrSound(t *testing.T) {
	w, _ := busyWorld(t)
	descriptor, state := splitSnapshot(w.save())
	token := regexp.MustCompile(`"[^"]*"|\d+|true`)
	places := token.FindAllIndex(descriptor, -1)
	words := append(token.FindAll(descriptor, -1), bytes.Fields([]byte(`0 -1 65535 null false "" "count" "length" "capacity" "cycles" "was" "int32" "uint64" "quat"`))...)
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	for range 1500 {
		d, s := descriptor, bytes.Clone(state)
		if random.IntN(3) > 0 {
			at := places[random.IntN(len(places))]
			d = slices.Concat(d[:at[0]], words[random.IntN(len(words))], d[at[1]:])
		}
		for range random.IntN(3) {
			s[random.IntN(len(s))] = []byte{0, 1, 2, 5, 0x7f, 0xff}[random.IntN(6)]
		}
		accepted += readAnything(t, w.World, d, s)
	}
	if accepted < 500 {
		t.Errorf("only %d mutants got past the checks", accepted)
	}
}

func TestSmallFilesCannotAskForMuchMemory(t *testing.T) {
	many := func(n int, format string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(items, ",")
	}
	const wide = `"fields":[{"name":"V","type":"uint8","max":60000}]`
	module := func(members string) string { return `{"version":1,"modules":[{"name":"game",` + members + `}]}` }
	header := wireOf([2]uint64{}, uint32(60))
	empty := wireOf(header, [3]uint32{})
	handles := make([]uint64, 3000)
	for i := range handles {
		handles[i] = 1<<32 | uint64(i)
	}
	target := worldOf(t, "events: {E: {fields: {V: int64}}}")
	for name, c := range map[string]struct {
		descriptor string
		state      []byte
	}{
		"modules":    {`{"version":1,"modules":[` + strings.Repeat("{},", 200_000) + `{}]}`, empty},
		"singletons": {module(`"singletons":[` + many(1000, `{"name":"game.S%d",`+wide+`}`) + `]`), empty},
		"templates":  {module(`"fragments":[{"name":"game.A",` + wide + `}],"templates":[` + many(1000, `{"name":"game.T%d","parts":[{"fragment":"game.A"}]}`) + `]`), empty},
		"buffer":     {module(`"structs":[{"name":"game.A",` + wide + `}],"buffers":[{"name":"game.B","type":"game.A"}]`), wireOf(empty, uint32(9000), [9000]uint16{})},
		"events":     {module(`"events":[{"name":"game.E"}]`), wireOf(empty, [3]uint32{math.MaxInt32})},
		"rows": {module(`"fragments":[{"name":"game.A",` + wide + `}]`),
			wireOf(header, [4]uint32{3000, 0, 1, 1}, uint16(0), uint32(3000), handles, [3000]uint16{})},
		"relations": {module(`"fragments":[{"name":"game.A","fields":[` + many(1000, `{"name":"R%d","type":"entity","relation":"clear"}`) + `]}]`),
			wireOf(header, [2]uint32{3000, 2998}, handles[2:], [2]uint32{2, 0}, uint32(1), handles[0], uint32(1), uint16(0), uint32(1), handles[1], slices.Repeat(handles[:1], 1000))},
	} {
		snapshot := sealSnapshot([]byte(c.descriptor), c.state)
		wantModest(t, func() {
			_, err := ecs.Open(snapshot, ecs.WithMemoryLimit(fuzzLimit))
			if loadErr := target.Load(snapshot, ecs.WithMemoryLimit(fuzzLimit)); !errors.Is(err, ecs.ErrTooLarge) || !errors.Is(loadErr, ecs.ErrTooLarge) {
				t.Errorf("%s: Open gives %v, and Load %v", name, err, loadErr)
			}
		})
	}

	growing := sealSnapshot([]byte(module(`"events":[{"name":"game.E"}]`)), wireOf(empty, [3]uint32{600_000}))
	if err := target.Load(growing, ecs.WithMemoryLimit(fuzzLimit)); !errors.Is(err, ecs.ErrTooLarge) {
		t.Errorf("values that grow past the limit give %v", err)
	}
	target.check(target.Load(growing, ecs.WithMemoryLimit(2*fuzzLimit)))

	wantModest(t, func() {
		w, err := ecs.Open(sealSnapshot([]byte(module(fmt.Sprintf(`"buffers":[{"name":"game.B","type":"uint8","length":%d}],"templates":[{"name":"game.T","capacity":%d}]`,
			desc.MaxBufferSize, desc.MaxCapacity))), wireOf(empty, uint32(0))))
		target.check(err)
		w.Reset()
		ecs.NewWorld(w.Schema())
	})
}
