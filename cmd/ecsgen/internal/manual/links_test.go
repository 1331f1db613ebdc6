package manual

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	link     = regexp.MustCompile(`\]\(([^)\s]*)[^)]*\)|<(?:img|a) [^>]*(?:src|href)="([^"]*)"`)
	codeSpan = regexp.MustCompile("`[^`]*`")
	heading  = regexp.MustCompile(`(?m)^#+ +(.*)$`)
	unspoken = regexp.MustCompile(`[^\p{L}\p{N} _-]`)
)

// anchors returns those that GitHub gives the page's headings.
func (p *page) anchors() map[string]bool {
	found := map[string]bool{}
	for _, match := range heading.FindAllStringSubmatch(p.prose(), -1) {
		base := strings.ReplaceAll(unspoken.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		anchor := base
		for n := 1; found[anchor]; n++ {
			anchor = base + "-" + strconv.Itoa(n)
		}
		found[anchor] = true
	}
	return found
}

// links returns the relative links of a page, as paths from the root with their anchors.
func links(t *testing.T, name string) (found [][2]string) {
	t.Helper()
	for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(readPage(t, name).prose(), "code"), -1) {
		target, anchor, _ := strings.Cut(match[1]+match[2], "#")
		switch {
		case target == "":
			found = append(found, [2]string{name, anchor})
		case !strings.Contains(target, ":"):
			found = append(found, [2]string{path.Join(path.Dir(name), target), anchor})
		}
	}
	return found
}

func pageNames(t *testing.T, patterns ...string) (names []string) {
	t.Helper()
	for _, pattern := range patterns {
		matches, err := fs.Glob(os.DirFS(root), pattern)
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, matches...)
	}
	if len(names) == 0 {
		t.Fatalf("no page matches %s", patterns)
	}
	return names
}

func TestEveryLinkLeadsToAFileAndAHeading(t *testing.T) {
	for _, name := range pageNames(t, "*.md", "docs/*.md", "examples/*/*.md") {
		for _, to := range links(t, name) {
			target, anchor := to[0], to[1]
			if _, err := os.Stat(filepath.Join(root, target)); err != nil || !filepath.IsLocal(target) {
				t.Errorf("%s links to %s, which is not in the repository", name, target)
			} else if anchor != "" && !readPage(t, target).anchors()[anchor] {
				t.Errorf("%s links to %s#%s, which is no heading there", name, target, anchor)
			}
		}
	}
}
