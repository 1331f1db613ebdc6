package strategy

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEveryGoBlockOfTheManualIsCompiled(t *testing.T) {
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	read := func(name string) string {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	names, _ := filepath.Glob("*.go")
	var compiled string
	for _, name := range names {
		compiled += squeezed(read(name)) + "\n"
	}
	for _, page := range []string{"api.md", "assets.md"} {
		blocks := regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindAllStringSubmatch(read(filepath.Join("..", "..", "docs", page)), -1)
		if len(blocks) == 0 {
			t.Errorf("%s has no Go block", page)
		}
		for _, block := range blocks {
			if !strings.HasPrefix(block[1], "//go:generate") && !strings.Contains(compiled, squeezed(block[1])) {
				t.Errorf("%s has a block that no file of this package has:\n%s", page, block[1])
			}
		}
	}
}
