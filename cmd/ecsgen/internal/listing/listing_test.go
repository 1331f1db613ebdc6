package listing

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

var library = map[string]string{
	"p/internal/in/in.go": `package in
type Handle struct{ ID int; secret int }
func (h Handle) Index() int { return 0 }
type Other struct{}`,
	"p/p.go": `package p
import "m/p/internal/in"
const Limit = 4
type Handle = in.Handle
type base struct{ Depth int }
func (*base) Close() error { return nil }
type Box struct{ base; Size int }
type Open interface{ Run(h Handle) }
type Closed interface{ Stop(); closed() }
type Option func(*base)
type number interface{ ~int | float32 }
func Sum[T number](first T, rest ...T) T { return first }`,
	"p/page_js.go": "package p\nfunc Page() {}",
}

// list returns the features of library after one edit.
func list(t *testing.T, from, to string, more map[string]string) ([]string, error) {
	t.Helper()
	sources, files, dir := maps.Clone(library), fstest.MapFS{}, t.TempDir()
	maps.Copy(sources, more)
	for name, text := range sources {
		if text != "" {
			files[name] = &fstest.MapFile{Data: []byte(strings.Replace(text, from, to, 1))}
		}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return Go(dir, "m")
}

func TestAliasesEmbeddingAndPlatformsAreListed(t *testing.T) {
	got, err := list(t, "", "", nil)
	want := []string{
		"pkg p, const Limit untyped int = 4",
		"pkg p, func Page() // on js",
		"pkg p, func Sum[$0 interface{ ~int | float32 }]($0, ...$0) $0",
		"pkg p, method (*Box) Close() error",
		"pkg p, method (Handle) Index() int",
		"pkg p, type Box struct",
		"pkg p, type Box struct, Size int",
		"pkg p, type Box struct, comparable",
		"pkg p, type Box struct, promoted Depth int",
		"pkg p, type Closed interface, Stop()",
		"pkg p, type Closed interface, sealed",
		"pkg p, type Handle struct",
		"pkg p, type Handle struct, ID int",
		"pkg p, type Handle struct, comparable",
		"pkg p, type Open interface { Run }",
		"pkg p, type Open interface, Run(Handle)",
		"pkg p, type Option func, opaque",
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
	if _, err := list(t, "const Limit = 4", "func Leak() *in.Other", nil); err == nil || !strings.Contains(err.Error(), "Leak") {
		t.Errorf("an internal result gives %v", err)
	}
}

func TestOnlyAdditionsCanBeAccepted(t *testing.T) {
	const same, addition, breaking = "", "additions", "would break"
	released, _ := list(t, "", "", nil)
	for name, c := range map[string]struct {
		from, to, want string
		more           map[string]string
	}{
		"a parameter's name":           {from: "h Handle) }", to: "other in.Handle) }", want: same},
		"a field":                      {from: "Size int", to: "Size, Weight int", want: addition},
		"a sealed interface's method":  {from: "Stop()", to: "Stop(); Go()", want: addition},
		"every platform":               {more: map[string]string{"p/page_js.go": "", "p/page.go": library["p/page_js.go"]}, want: addition},
		"an open interface's method":   {from: "Run(h Handle)", to: "Run(h Handle); Go()", want: breaking},
		"sealing an interface":         {from: "Run(h Handle)", to: "Run(h Handle); seal()", want: breaking},
		"a constant's value":           {from: "= 4", to: "= 5", want: breaking},
		"a method behind an alias":     {from: "Index() int", to: "Index() uint", want: breaking},
		"a promoted method":            {from: "Close()", to: "close()", want: breaking},
		"a field that forbids ==":      {from: "secret int", to: "secret []int", want: breaking},
		"a narrower constraint":        {from: "~int", to: "int", want: breaking},
		"a function that only js sees": {from: "Page()", to: "page()", want: breaking},
	} {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "listing.txt")
			if Check(file, released, false) == nil || Check(file, released, true) != nil {
				t.Fatal("a missing listing must fail, until an update makes it")
			}
			now, err := list(t, c.from, c.to, c.more)
			if err != nil {
				t.Fatal(err)
			}
			if err := Check(file, now, false); (err == nil) != (c.want == same) || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
			for _, update := range []bool{true, false} {
				if err := Check(file, now, update); (err != nil) != (c.want == breaking) {
					t.Errorf("from the update on: %v", err)
				}
			}
		})
	}
}

func TestSettingsAndObjectsMayGainAnyField(t *testing.T) {
	more := map[string]string{"p/q.go": `package p
type DialConfig struct{ Port int }
type Conn struct{ box *Box }
func (*Conn) Close() {}`}
	got, err := list(t, "", "", more)
	text := strings.Join(got, "\n")
	for _, name := range []string{"DialConfig", "Conn"} {
		if err != nil || !strings.Contains(text, name+" struct") || strings.Contains(text, name+" struct, comparable") {
			t.Errorf("%s is listed wrongly (%v):\n%s", name, err, text)
		}
	}
}

func TestKeysFollowReferences(t *testing.T) {
	got, err := Keys([]byte(`{"additionalProperties": false,
		"properties": {"parts": {"additionalProperties": {"anyOf": [{"$ref": "#/definitions/part"}]}}},
		"definitions": {"part": {"properties": {"layout": {"enum": ["packed", null]}, "inner": {"$ref": "#/definitions/part"}}}}}`))
	want := []string{"schema key parts", "schema key parts.*.inner", "schema key parts.*.layout", "schema key parts.*.layout, word packed"}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}
