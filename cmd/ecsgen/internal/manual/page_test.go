package manual

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	modulePath = "github.com/ecsgen/ecsgen"
	root       = "../../../.."
)

// A page is a Markdown file, split into its fenced blocks and the prose around them.
type page struct {
	path   string
	blocks []block
	tail   string
}

// A block is fenced code, with the prose that leads up to it.
type block struct {
	lead, language, text string
	line                 int
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// readPage takes a path from the checkout's root.
func readPage(t *testing.T, name string) *page {
	t.Helper()
	p := &page{path: filepath.Join(root, name)}
	var open *block
	for i, line := range strings.SplitAfter(readFile(t, p.path), "\n") {
		language, fence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case fence && open == nil:
			open, p.tail = &block{lead: p.tail, language: language, line: i + 1}, ""
		case fence:
			open, p.blocks = nil, append(p.blocks, *open)
		case open != nil:
			open.text += line
		default:
			p.tail += line
		}
	}
	if open != nil {
		t.Fatalf("%s:%d: the block is not closed", name, open.line)
	}
	return p
}

func (p *page) prose() string {
	var text strings.Builder
	for _, b := range p.blocks {
		text.WriteString(b.lead)
	}
	return text.String() + p.tail
}
