package migrate

import "github.com/ecsgen/ecsgen/runtime/desc"

// Frames converts the inputs and commands of one schema to another. Its methods take
// values that are valid in the old schema, and allocate nothing beyond what they append.
type Frames struct {
	plan     *Plan
	input    converter
	commands map[uint32]command // by old ID
}

type command struct {
	step
	old *desc.Record
	id  uint32
}

// NewFrames pairs the inputs and the commands of two schemas. templates are those of the data
// files that the frames will run with.
func NewFrames(from, to *desc.Schema, templates []*desc.Template) *Frames {
	p := NewPlan(from, to, DataFiles{New: templates})
	f := &Frames{plan: p, commands: map[uint32]command{}}
	for i, s := range p.steps(desc.ClassCommand, records(from.Commands), records(to.Commands)) {
		c := command{step: s, old: from.Commands[i]}
		if s.to >= 0 {
			c.id = desc.ID(to.Commands[s.to].Name)
		}
		f.commands[desc.ID(from.Commands[i].Name)] = c
	}
	switch {
	case from.Input == nil:
	case to.Input != nil:
		f.input = p.converter(to.Input.Name, plain(from.Input.Type), plain(to.Input.Type))
	default:
		gone, initial := p.risk(from.Input.Name, "the input was removed"), from.Input.Type.AppendDefault(nil)
		f.input = func(dst, old []byte) []byte {
			if string(old) != string(initial) {
				p.lose(gone)
			}
			return dst
		}
	}
	return f
}

// AppendInput appends the new form of an input. kept is false if the new schema has no input.
func (f *Frames) AppendInput(dst, old []byte) (wire []byte, kept bool) {
	return f.input(dst, old), f.plan.to.Input != nil
}

// AppendCommand appends the new form of a command, and returns its new ID, or 0 if it was removed.
func (f *Frames) AppendCommand(dst []byte, id uint32, old []byte) (wire []byte, heir uint32) {
	c := f.commands[id]
	if c.to < 0 {
		f.plan.lose(c.gone)
		return dst, 0
	}
	f.plan.spawned = f.plan.templateIn(c.old, old)
	return c.convert(dst, old), c.id
}

// Risks returns every risk, with how often it has come true. The caller may reset the counts.
func (f *Frames) Risks() []*Risk { return f.plan.risks }
