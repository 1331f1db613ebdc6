package mapfile_test

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/navigation"
	"github.com/ecsgen/ecsgen/runtime/navigation/mapfile"
)

func load(text string) (navigation.Map, error) {
	return mapfile.Load(fstest.MapFS{"map.yaml": {Data: []byte(text)}}, "map.yaml")
}

func ExampleLoad() {
	files := fstest.MapFS{"ford.yaml": {Data: []byte(`
legend: {"~": 4}
rows: |
  .~#
  .~.
`)}}
	m, err := mapfile.Load(files, "ford.yaml")
	fmt.Printf("%d %d %d %v\n", m.Width, m.Height, m.Costs, err)
	// Output: 3 2 [1 4 0 1 4 1] <nil>
}

func TestEveryKeyIsRead(t *testing.T) {
	text := "cell_size: 0.5\norigin: [-8, 3]\nup: Y\nmemory: 4\nlegend: {≈: 200, '#': 2, T: 0}\nrows: |\n  #≈T \n\n  .9.\n"
	want := navigation.Map{Width: 3, Height: 2, Costs: []uint8{2, 200, 0, 1, 9, 1}, CellSize: 0.5, Origin: detmath.Vec2{X: -8, Y: 3}, Up: nd.UpY, Memory: 4}
	for _, text := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		if got, err := load(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestFaultsHaveAPlaceAndARemedy(t *testing.T) {
	const rows = "rows: |\n  ..\n"
	for text, want := range map[string]string{
		"":                                   `map.yaml:1:1: the map has no rows: write "rows: |"`,
		"rows: |\n  ...\n  ..\n":             "map.yaml:3:3: this row has 2 cells, and the first has 3: make all rows as long",
		"rows: |\n  ...\n  .x.\n":            `map.yaml:3:4: "x" stands for no cell: use`,
		"rows: >\n  ..\n  ..\n":              `map.yaml:1:1: YAML joins these rows into one: write "rows: |"`,
		"rows: [a, b]":                       "map.yaml:1:7: ",
		"rows: " + strings.Repeat("1", 2049): "map.yaml:1:7: the map has over 2048 cells on a side",
		"row: |\n  ..\n":                     "did you mean rows?",
		rows + "cell_size: 0":                "map.yaml:3:12: a cell cannot have size 0",
		rows + "cell_size: -2":               "map.yaml:3:12: a cell cannot have size -2",
		rows + "origin: [0, 1e9]":            "map.yaml:3:9: the origin (0, 1e+09) is too far out",
		rows + "up: X":                       "map.yaml:3:5: ",
		rows + "legend: {ab: 1}":             `map.yaml:3:10: "ab" cannot stand for a cell`,
		rows + "legend: {a: 256}":            "map.yaml:3:13: ",
		rows + "legend: {a: }":               `map.yaml:3:10: "a" has no cost`,
	} {
		if _, err := load(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
	if _, err := mapfile.Load(fstest.MapFS{}, "map.yaml"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("without a file: %v", err)
	}
}
