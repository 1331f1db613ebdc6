package inspect

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/inspect/internal/view"
)

// A PrintConfig chooses what [File.Print] writes.
type PrintConfig struct {
	// Tick chooses a replay's last keyframe that is not after it, or else the first.
	// Other files refuse any but 0.
	Tick uint64
	// Search chooses entities as the page's search box does. With it, only they are
	// printed, and from both states of a report.
	Search string
	// Limit bounds the entities, findings and keyframes, the values of each buffer and
	// event, and the items of each list and array in a field. The default is 20.
	Limit int
}

// Print writes the file as text for people, in a layout that may change. All that a
// terminal would act on is escaped, in the text and in the error.
func (f *File) Print(w io.Writer, c PrintConfig) error {
	p := &printer{out: tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), PrintConfig: c}
	if c.Limit <= 0 {
		p.Limit = 20
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	err := f.contents.print(p)
	if err = cmp.Or(err, p.err, p.out.Flush()); err != nil {
		return printableError{err}
	}
	return nil
}

func (f *contents) print(p *printer) error {
	if p.Tick != 0 && f.replay == nil {
		return fmt.Errorf("%s is a %s, and only a replay has ticks to choose from", f.about.Name, f.about.Kind)
	}
	p.line("%s: %s", f.about.Name, f.about.Kind)
	state := func(at place) error {
		w, err := f.state(at)
		if err != nil {
			return err
		}
		return p.world(w)
	}
	switch {
	case f.replay != nil:
		p.replay(f.about.Replay)
		return state(place{tick: p.Tick})
	case f.report == nil:
		return state(place{})
	case p.Search == "":
		p.report(f.about.Report)
		return nil
	}
	for _, side := range []string{"LOCAL", "REMOTE"} {
		p.row()
		p.row(side)
		if err := state(place{remote: side == "REMOTE"}); err != nil {
			return err
		}
	}
	return nil
}

type printer struct {
	out *tabwriter.Writer
	PrintConfig
	// err is the first that writing gave.
	err error
}

// row is the only way out, so that nothing from the file is written as it is.
func (p *printer) row(cells ...string) {
	for i := range cells {
		cells[i] = printable(cells[i])
	}
	if _, err := fmt.Fprintln(p.out, strings.Join(cells, "\t")); p.err == nil {
		p.err = err
	}
}

func (p *printer) line(format string, args ...any) { p.row(fmt.Sprintf(format, args...)) }

// widestColumn is the most that a column is padded to.
const widestColumn = 48

// columns aligns rows of equal length. A very wide cell shifts the rest of its own row, and no other.
func (p *printer) columns(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			if n := utf8.RuneCountInString(printable(cell)); n <= widestColumn {
				widths[i] = max(widths[i], n)
			}
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			fmt.Fprintf(&line, "%-*s  ", widths[i], printable(cell))
		}
		p.row(strings.TrimRight(line.String(), " "))
	}
}

func (p *printer) more(indent string, n int) {
	if n > 0 {
		p.line("%sand %d more", indent, n)
	}
}

func (p *printer) replay(r *replayStatus) {
	p.line(`game version "%s", ticks %s to %d`, r.GameVersion, r.Keyframes[0], r.End)
	shown := r.Keyframes[:min(len(r.Keyframes), p.Limit)]
	p.line("keyframes at %s", strings.Join(shown, ", "))
	p.more("  ", len(r.Keyframes)-len(shown))
	if r.Damage != "" {
		p.line("it %s", r.Damage)
	}
}

func (p *printer) report(r *reportStatus) {
	p.line(`after tick %d, note "%s"`, r.Tick, r.Note)
	if len(r.Findings) == 0 {
		p.line("the two states are equal")
		return
	}
	p.row()
	rows := [][]string{{"KIND", "ENTITY", "WHERE", "LOCAL", "REMOTE", "SUSPECTS"}}
	shown := r.Findings[:min(len(r.Findings), p.Limit)]
	for _, f := range shown {
		rows = append(rows, []string{string(f.Kind), f.Entity, f.Where, f.Local, f.Remote, strings.Join(f.Suspects, "; ")})
	}
	p.columns(rows)
	p.more("", len(r.Findings)-len(shown)+r.Omitted)
}

func (p *printer) world(w *view.World) error {
	total, entities, err := w.Find(p.Search, 0)
	if err != nil {
		return err
	}
	s := w.Summary()
	p.line("module %s, fingerprint %s", s.Module, s.Fingerprint)
	p.line("tick %d, %d a second, seed %d, checksum %s", s.Tick, s.TickRate, s.Seed, s.Checksum)
	if p.Search == "" {
		p.tables(s.Tables)
		if err := p.globals(w, s.Globals); err != nil {
			return err
		}
	}
	p.row()
	p.line("%d of %d entities", total, s.Entities)
	shown := 0
	for e := range entities {
		p.row(e.ID)
		for _, n := range e.Fragments {
			p.row("  "+n.Name, p.shortened(n).String())
		}
		if shown++; shown == p.Limit {
			break
		}
	}
	p.more("", total-shown)
	return nil
}

// shortened cuts the lists in n, in place.
func (p *printer) shortened(n view.Node) view.Node {
	if more := len(n.Parts) - p.Limit; n.List && more > 0 {
		n.Parts = append(n.Parts[:p.Limit], view.Node{Text: fmt.Sprintf("and %d more", more)})
	}
	for i, part := range n.Parts {
		n.Parts[i] = p.shortened(part)
	}
	return n
}

func (p *printer) tables(tables []view.Table) {
	p.row()
	p.row("ENTITIES", "BYTES EACH", "TABLE")
	for _, t := range tables {
		p.row(strconv.Itoa(t.Rows), strconv.Itoa(t.RowSize), t.Name)
	}
}

func (p *printer) globals(w *view.World, globals []view.Global) error {
	p.row()
	for _, g := range globals {
		if g.Len == 0 {
			continue
		}
		var texts []string
		for len(texts) < min(g.Len, p.Limit) {
			page, err := w.Values(g.Name, len(texts), p.Limit-len(texts))
			if err != nil {
				return err
			}
			for _, n := range page.Items {
				text := p.shortened(n).String()
				if page.Named {
					text = n.Name + ": " + text
				}
				texts = append(texts, text)
			}
		}
		if more := g.Len - len(texts); more > 0 {
			texts = append(texts, fmt.Sprintf("and %d more", more))
		}
		text := strings.Join(texts, ", ")
		if g.Class != desc.ClassSingleton {
			text = "[" + text + "]"
		}
		p.row(string(g.Class), g.Name, text)
	}
	return nil
}

// printable escapes control characters, those that reorder text, and bytes that are not UTF-8.
func printable(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError || !strconv.IsPrint(r) {
			b.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		} else {
			b.WriteRune(r)
		}
		text = text[size:]
	}
	return b.String()
}

// A printableError may quote names from a file.
type printableError struct{ cause error }

func (e printableError) Error() string { return printable(e.cause.Error()) }
func (e printableError) Unwrap() error { return e.cause }
