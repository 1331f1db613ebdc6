//go:build unix

package manual

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "with -install, write what the commands print into the pages")

// A reader does what a page says, block by block.
//
// In a console block, "$ " starts a command and the rest is what it prints, with "..." for any
// lines. A command must succeed unless it ends in "# fails". One that ends in "# waits" prints a
// loopback address, which stands for the page's own from then on, and runs beside the next.
//
// Any other block is for the last file that its lead names. A diff edits that file. Go with a package
// clause is the whole of it. Other code is added if the lead says "end of", and else must be there already.
type reader struct {
	*terminal
	page *page
	// shown is the page's address, and actual the one that the waiting command has.
	shown, actual string
	waiting       func()
}

// follow does the steps of one section, or for "" those of the whole page.
func follow(term *terminal, name, section string) {
	term.t.Helper()
	r := &reader{terminal: term, page: readPage(term.t, "docs/"+name)}
	done, current := 0, ""
	for i := range r.page.blocks {
		b := &r.page.blocks[i]
		for _, match := range heading.FindAllStringSubmatch(b.lead, -1) {
			current = match[1]
		}
		if section != "" && current != section {
			continue
		}
		if done++; b.language == "console" {
			r.enter(b)
		} else if err := r.edit(b); err != nil {
			r.t.Fatalf("%s:%d: %v", name, b.line, err)
		}
	}
	if done == 0 || r.waiting != nil {
		r.t.Fatalf("%s has no steps under %q, or ends while a command waits", name, section)
	}
}

var (
	prompt  = regexp.MustCompile(`(?m)^\$ `)
	address = regexp.MustCompile(`127\.0\.0\.1:\d+`)
)

func (r *reader) enter(b *block) {
	r.t.Helper()
	for _, step := range prompt.Split(b.text, -1)[1:] {
		command, want, _ := strings.Cut(step, "\n")
		if dir, ok := strings.CutPrefix(command, "cd "); ok {
			r.cd(strings.Trim(dir, `"`))
			continue
		}
		p := r.start(strings.ReplaceAll(command, r.shown, r.actual))
		check := func() { r.compare(b, command, want, p) }
		if strings.HasSuffix(command, "# waits") {
			if r.shown, r.actual, r.waiting = address.FindString(want), p.await(address), check; r.actual == "" {
				r.t.Fatalf("$ %s\n%swhich has no address", command, p.read)
			}
			continue
		}
		if check(); r.waiting != nil {
			r.waiting()
			r.waiting = nil
		}
	}
}

// testTime is in the output of go test.
var testTime = regexp.MustCompile(`\d+\.\d+s\b|\(cached\)`)

func (r *reader) compare(b *block, command, want string, p *process) {
	r.t.Helper()
	got, err := p.finish()
	got = strings.ReplaceAll(got, r.actual, r.shown)
	where := fmt.Sprintf("%s:%d: $ %s\n%s", filepath.Base(r.page.path), b.line, command, got)
	if (err != nil) != strings.HasSuffix(command, "# fails") {
		r.t.Fatalf("%sended with the error %v", where, err)
	}
	timeless := func(text string) string { return testTime.ReplaceAllString(text, "0s") }
	pattern := strings.ReplaceAll("\n"+regexp.QuoteMeta(timeless(want)), "\n"+`\.\.\.`+"\n", `\n(?:.*\n)*`)
	switch {
	case regexp.MustCompile("^" + pattern + "$").MatchString("\n" + timeless(got)):
	case *update:
		stale := b.text
		b.text = strings.Replace(stale, "$ "+command+"\n"+want, "$ "+command+"\n"+got, 1)
		lead := b.lead + "```console\n"
		if err := writeFile(r.page.path, []byte(strings.Replace(readFile(r.t, r.page.path), lead+stale, lead+b.text, 1))); err != nil {
			r.t.Fatal(err)
		}
	default:
		r.t.Errorf("%sbut the page shows this (-update rewrites it):\n%s", where, want)
	}
}

var fileName = regexp.MustCompile("`([\\w./]+\\.(?:go|yaml))`")

func (r *reader) edit(b *block) error {
	paragraphs := strings.Split(strings.TrimSpace(b.lead), "\n\n")
	lead := paragraphs[len(paragraphs)-1]
	names := fileName.FindAllStringSubmatch(lead, -1)
	if names == nil {
		return fmt.Errorf("the paragraph before the block names no file: %q", lead)
	}
	name := names[len(names)-1][1]
	if b.language == "go" && strings.HasPrefix(b.text, "package ") {
		r.write(name, b.text)
		return nil
	}
	content, err := os.ReadFile(filepath.Join(r.dir, name))
	text := string(content)
	switch {
	case err != nil:
	case b.language == "diff":
		text, err = patch(text, b.text)
	case strings.Contains(lead, "end of"):
		if b.language == "go" {
			text += "\n"
		}
		text += b.text
	case !strings.Contains(text, b.text):
		err = fmt.Errorf("%s lacks this excerpt", name)
	}
	r.write(name, text)
	return err
}

// patch applies hunks that are separated by "@@" and found by their text.
func patch(text, diff string) (string, error) {
	for hunk := range strings.SplitSeq(diff, "@@\n") {
		before, after := "\n", "\n"
		for line := range strings.Lines(hunk) {
			if line == "\n" {
				line = " \n" // editors strip the space
			}
			if line[0] != '+' {
				before += line[1:]
			}
			if line[0] != '-' {
				after += line[1:]
			}
		}
		if n := strings.Count(text, before); n != 1 {
			return "", fmt.Errorf("the file has these lines %d times, not once:%s", n, before)
		}
		text = strings.Replace(text, before, after, 1)
	}
	return text, nil
}

func TestTutorialFromTheModuleZip(t *testing.T) {
	term := newTerminal(t, install, "install")
	t.Parallel()
	follow(term, "tutorial.md", "")
	term.expect("go tool ecsgen version", "ecsgen "+stranger.release.Version+" ")
	term.expect("go list -m "+modulePath, modulePath+" "+stranger.release.Version+"\n")
	term.run(`test -z "$(gofmt -l .)"`)
}

func TestHowTo(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"add-a-fragment.md", "write-a-kernel.md", "desyncs.md", "migrate-saves.md"} {
		t.Run(name, func(t *testing.T) {
			term := newTerminal(t, install, "install")
			t.Parallel()
			term.initStarter()
			follow(term, name, "")
			term.run(`test -z "$(gofmt -l .)"`)
		})
	}
}
