package replicate

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A state is the pieces of an entity, of the singletons or of an event, in ascending
// order. Each is a header, which is twice its index plus 1 if it is switched off, and
// then its lanes. The headers alone are the state's shape.
type state []uint64

// A codec converts between records, states and bits.
type codec struct {
	pieces []piece
	// templates are ordered by ID, so that a position in them stands for an ID on every peer.
	templates []template
	commands  map[ecs.CommandID]*desc.Type
	// refers says, by a fragment's index, whether it has an entity field.
	refers []bool
	// blendedLanes counts those of all pieces.
	blendedLanes int
	// These say whether any system is predicted, whether one of those spawns, and whether one emits a marked event.
	predicts, predictsSpawns, predictsEvents bool

	// courses is nil unless clients fly projectiles.
	courses *courseCodec

	stream delta.Stream
	wire   []byte
}

type piece struct {
	*desc.Piece
	delta.Coder
	header uint64
	// words is its length in a state.
	words int
	model delta.Model
	// blank is the record's default, and defaults its lanes.
	blank    []byte
	defaults []uint64
	// These list lanes: of entities; that a stored value may overstep; of floats that are
	// quantized; that are interpolated.
	refs, checked, smooth, blended []int
	// smoothBits has the widths of the smooth lanes.
	smoothBits []int
	// firstBlended counts the interpolated lanes of the pieces before it.
	firstBlended int
	// identifies says, for each lane of an event, whether it is of an identity field.
	identifies []bool
	// predicted says that a predicted system writes or emits it.
	predicted bool
}

type template struct {
	*ecs.Template
	id ecs.TemplateID
	// public is state without the owner's pieces.
	state, public state
	// unlaunched says that it is a projectile which a replay would launch, since it arrives with its template's Launch.
	unlaunched bool
}

func newCodec(w *ecs.World, tickRate int) *codec {
	s := w.Schema()
	c := &codec{commands: map[ecs.CommandID]*desc.Type{}}
	for i, d := range s.Replication.Pieces {
		if inActorLog(s, d.Record) {
			continue
		}
		p := newPiece(d, delta.Coders(w)[i])
		p.header = uint64(len(c.pieces)) << 1
		p.predicted = slices.ContainsFunc(s.Replication.Predict, func(name string) bool { return s.System(name).Writes(d.Record.Name) })
		p.firstBlended, c.blendedLanes = c.blendedLanes, c.blendedLanes+len(p.blended)
		c.predictsEvents = c.predictsEvents || p.predicted && p.Class == desc.ClassEvent
		c.pieces = append(c.pieces, p)
	}
	c.addCourses(s, tickRate)
	for _, name := range s.Replication.Predict {
		system := s.System(name)
		c.predicts, c.predictsSpawns = true, c.predictsSpawns || system.SpawnAny || len(system.Spawn) > 0
	}
	for _, r := range s.Fragments {
		c.refers = append(c.refers, r.Type.HasEntity())
	}
	for _, r := range s.Commands {
		c.commands[ecs.CommandID(desc.ID(r.Name))] = r.Type
	}
	names := slices.Clone(w.Assets().TemplateNames())
	for _, t := range s.Templates {
		names = append(names, t.Name)
	}
	for _, name := range names {
		t := template{Template: w.Template(ecs.TemplateNamed(name)), id: ecs.TemplateNamed(name)}
		for i := range c.pieces {
			if p := &c.pieces[i]; p.Class == desc.ClassFragment {
				if wire, ok := t.AppendWire(nil, p.Record); ok {
					t.state, _ = p.appendTo(t.state, wire, t.On(p.Record))
				}
			}
		}
		if f := c.courses; f != nil && c.find(t.state, f.flown[0].piece) >= 0 {
			if _, flies := t.AppendWire(nil, s.Fragment("projectile.Flight")); flies {
				t.state = append(append(t.state, f.piece.header), f.piece.defaults...)
			}
		}
		t.public = c.appendView(nil, t.state, false, func(uint64) uint64 { return 0 })
		t.unlaunched = isUnlaunched(s, t.Template)
		c.templates = append(c.templates, t)
	}
	slices.SortFunc(c.templates, func(a, b template) int { return cmp.Compare(a.id, b.id) })
	return c
}

func isUnlaunched(s *desc.Schema, t *ecs.Template) bool {
	const launch = "projectile.Launch" // both the fragment, and the system that removes it
	r := s.Replication
	if !slices.Contains(r.Predict, launch) || slices.ContainsFunc(r.Marks, func(m *desc.Mark) bool { return m.Record == launch }) {
		return false
	}
	_, has := t.AppendWire(nil, s.Fragment(launch))
	return has
}

func newPiece(d *desc.Piece, coder delta.Coder) piece {
	p := piece{Piece: d, Coder: coder, words: 1 + len(d.Lanes), blank: d.Record.Type.AppendDefault(nil)}
	for i, l := range d.Lanes {
		switch {
		case l.Kind == desc.KindEntity:
			p.refs = append(p.refs, i)
		case l.Kind == desc.KindFloat && l.Step != 0:
			p.smooth, p.smoothBits = append(p.smooth, i), append(p.smoothBits, l.Bits())
		case l.Kind == desc.KindFloat, l.Kind == desc.KindEnum, l.Kind == desc.KindFlags:
			p.checked = append(p.checked, i)
		}
		if l.Interpolate != "" {
			p.blended = append(p.blended, i)
		}
	}
	for i, part := range d.Root.Parts {
		identifies := len(d.Record.Identity) == 0 || slices.Contains(d.Record.Identity, d.Record.Fields[i].Name)
		p.identifies = append(p.identifies, slices.Repeat([]bool{identifies}, part.Width)...)
	}
	whole, _ := p.appendTo(nil, p.blank, true)
	p.defaults = whole[1:]
	return p
}

// appendTo quantizes a record, and returns how many values it clamped.
func (p *piece) appendTo(s state, wire []byte, on bool) (state, int) {
	at := len(s)
	s = slices.Grow(s, 1+len(p.Lanes))[:at+1+len(p.Lanes)]
	if s[at] = p.header; !on {
		s[at]++
	}
	lanes := s[at+1:]
	clamped := p.Quantize(wire, lanes)
	for _, i := range p.checked {
		if l := &p.Lanes[i]; !holds(l, lanes[i]) {
			if clamped++; l.Kind == desc.KindFlags {
				lanes[i] &= l.Max
			} else {
				lanes[i] = 0
			}
		}
	}
	return s, clamped
}

func holds(l *desc.Lane, v uint64) bool {
	if l.Kind == desc.KindFlags {
		return v&^l.Max == 0
	}
	if l.Kind == desc.KindEnum {
		_, declared := l.Enum.Find(v)
		return declared
	}
	return v <= l.Max && (l.Kind != desc.KindFloat || l.Step != 0 || !math.IsNaN(exact(l, v)))
}

// exact returns the float in a lane that is not quantized.
func exact(l *desc.Lane, v uint64) float64 {
	if l.Max == math.MaxUint32 {
		return float64(math.Float32frombits(uint32(v)))
	}
	return math.Float64frombits(v)
}

// next returns the piece whose header is s[at], and its lanes.
func (c *codec) next(s state, at int) (p *piece, lanes []uint64, end int) {
	p = &c.pieces[s[at]>>1]
	end = at + p.words
	return p, s[at+1 : end], end
}

// find returns where a piece's header is in s, or -1.
func (c *codec) find(s state, p *piece) int {
	for at := 0; at < len(s); at += c.pieces[s[at]>>1].words {
		if s[at]&^1 == p.header {
			return at
		}
	}
	return -1
}

// lanesOf returns a piece's lanes in s, or else its defaults.
func (c *codec) lanesOf(s state, p *piece) []uint64 {
	if at := c.find(s, p); at >= 0 {
		return s[at+1:][:len(p.Lanes)]
	}
	return p.defaults
}

func (c *codec) sameShape(a, b state) bool {
	if len(a) != len(b) {
		return false
	}
	for at := 0; at < len(a); at += c.pieces[a[at]>>1].words {
		if a[at] != b[at] {
			return false
		}
	}
	return true
}

// appendView appends s, without the owner's pieces unless owned, and with each reference replaced.
func (c *codec) appendView(dst, s state, owned bool, to func(uint64) uint64) state {
	for at := 0; at < len(s); {
		p, _, end := c.next(s, at)
		if owned || !p.Private {
			dst = append(dst, s[at:end]...)
			lanes := dst[len(dst)-len(p.Lanes):]
			for _, i := range p.refs {
				if lanes[i] != 0 {
					lanes[i] = to(lanes[i])
				}
			}
		}
		at = end
	}
	return dst
}

// valid reports whether a state from the network can be restored.
func (c *codec) valid(s state, class desc.Class) bool {
	for at := 0; at < len(s); {
		p, lanes, end := c.next(s, at)
		fits := p.Class == class || p.Class == classCourse && class == desc.ClassFragment && at > 0
		if !fits || s[at]&1 != 0 && !p.Record.Toggle || class == desc.ClassEvent && p.Record != c.pieces[s[0]>>1].Record {
			return false
		}
		for i := range p.Lanes {
			if l := &p.Lanes[i]; !holds(l, lanes[i]) || l.Kind == desc.KindString && !c.isText(lanes[i+1:][:lanes[i]]) {
				return false
			}
		}
		at = end
	}
	return len(s) > 0 || class == desc.ClassSingleton
}

func (c *codec) isText(lanes []uint64) bool {
	c.wire = c.wire[:0]
	for _, b := range lanes {
		c.wire = append(c.wire, byte(b))
	}
	return utf8.Valid(c.wire)
}
