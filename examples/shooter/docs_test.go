package shooter

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEveryBlockOfTheHowToIsFromTheExample(t *testing.T) {
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	read := func(name string) string {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	names, _ := filepath.Glob("*.go")
	sources := map[string]string{"yaml": squeezed(read(filepath.Join("game", "schema.yaml")))}
	for _, name := range names {
		sources["go"] += squeezed(read(name)) + "\n"
	}
	page := read(filepath.Join("..", "..", "docs", "build-a-shooter.md"))
	blocks := regexp.MustCompile("(?s)```(go|yaml)\r?\n(.*?)```").FindAllStringSubmatch(page, -1)
	if len(blocks) == 0 {
		t.Error("the page has no block")
	}
	for _, block := range blocks {
		if !strings.Contains(sources[block[1]], squeezed(block[2])) {
			t.Errorf("no file of the example has this block:\n%s", block[2])
		}
	}
}
