package schema

import (
	"math"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// readReplication reads the marks and replicate sections, and links them.
func (b *builder) readReplication() error {
	marks, replicate := b.onlySection("marks"), b.onlySection("replicate")
	if marks.Key == nil && replicate.Key == nil && b.Schema.Replication == nil {
		return nil
	}
	err := b.link() // so that the systems are known
	if err != nil {
		return err
	}
	if marks.Key != nil {
		b.moduleMarks(marks)
	}
	if replicate.Key != nil {
		b.replication(replicate)
	}
	err = b.link()
	if err == nil && b.Schema.Replication != nil {
		b.Module.Coded = b.Schema.Replication.Shape()
	}
	return err
}

// onlySection returns a section that one of the module's files may have.
func (b *builder) onlySection(key string) (section source.Entry) {
	for _, f := range b.unit.files {
		if e := f[key]; e.Key != nil && section.Key != nil {
			b.errs.Add(e.Key.Pos, "%s is at %s already: merge them", key, section.Key.Pos)
		} else if e.Key != nil {
			section = e
		}
	}
	return section
}

// A marksCheck reports the fault of some marks, if they have one, at n.
type marksCheck func(n *source.Node, m desc.Marks) bool

func (b *builder) moduleMarks(section source.Entry) {
	f, _ := section.Value.Fields(&b.errs, marksKeys...)
	check := func(n *source.Node, m desc.Marks) bool { return b.passes(n, b.Schema.CheckMarks(&m)) }
	m := b.marks(f, check)
	if len(b.errs) == 0 && check(section.Key, m) {
		b.Module.Marks = &m
	}
}

// replication checks each entry by itself, so that each fault is reported at its line.
func (b *builder) replication(section source.Entry) {
	if b.Schema.Replication != nil {
		b.errs.Add(section.Key.Pos, "an imported module has a replicate section, and a world has one: keep only the game's, and give a library a marks section")
		return
	}
	f, _ := section.Value.Fields(&b.errs, replicateKeys...)
	if !b.replicates(section.Key, desc.Replication{}) {
		return // the imports' marks do not fit together
	}
	r := &desc.Replication{Owner: b.member(f["owner"].Value), Position: b.member(f["position"].Value)}
	if r.Position != nil && !b.replicates(f["position"].Value, desc.Replication{Position: r.Position}) {
		r.Position = nil
	}
	if f["owner"].Key != nil && (r.Owner == nil || !b.replicates(f["owner"].Value, desc.Replication{Owner: r.Owner})) {
		return // or else all that needs an owner would fail too
	}
	for _, n := range f["predict"].Value.Items() {
		names := b.predicted(n)
		if r.Owner == nil {
			b.replicates(n, desc.Replication{Predict: names})
			continue
		}
		r.Predict = append(r.Predict, slices.DeleteFunc(names, func(name string) bool { return slices.Contains(r.Predict, name) })...)
	}
	check := func(n *source.Node, m desc.Marks) bool {
		return b.replicates(n, desc.Replication{Owner: r.Owner, Marks: m.Marks, Extents: m.Extents, Buffers: m.Buffers})
	}
	m := b.marks(f, check)
	if len(b.errs) == 0 && check(section.Key, m) {
		r.Marks, r.Extents, r.Buffers = m.Marks, m.Extents, m.Buffers
		b.Module.Replication = r
	}
}

// predicted returns the systems that an entry of predict stands for. A system's name hides a module's.
func (b *builder) predicted(n *source.Node) []string {
	if m := b.Schema.Module(n.Text); m != nil && b.Schema.System(b.Module.Name+"."+source.GoName(n.Text)) == nil {
		return b.systemsFor(m)
	}
	if name, _, ok := b.scope.Resolve(n, desc.ClassSystem); ok {
		return []string{name}
	}
	return nil
}

// systemsFor returns a module's systems, and those with which other modules fill the resources and singletons that these use.
func (b *builder) systemsFor(m *desc.Module) (names []string) {
	for _, s := range m.Systems {
		names = append(names, s.Name)
	}
	for i := 0; i < len(names); i++ {
		user := b.Schema.System(names[i])
		for _, used := range slices.Concat(user.Read, user.Write) {
			if class := b.Schema.Lookup(used).Class; class != desc.ClassResource && class != desc.ClassSingleton {
				continue
			}
			for _, s := range b.Schema.Module(desc.ModuleOf(used)).Systems {
				if slices.Contains(s.Write, used) && !slices.Contains(names, s.Name) {
					names = append(names, s.Name)
				}
			}
		}
	}
	return names
}

// marks reads the keys that the two sections share.
func (b *builder) marks(f source.Fields, check marksCheck) (all desc.Marks) {
	for _, n := range f["extents"].Value.Items() {
		if m := b.member(n); m != nil && check(n, desc.Marks{Extents: []desc.Member{*m}}) {
			all.Extents = append(all.Extents, *m)
		}
	}
	for _, class := range []desc.Class{desc.ClassFragment, desc.ClassSingleton, desc.ClassEvent} {
		entries, _ := f[string(class)+"s"].Value.Entries(&b.errs)
		for _, e := range entries {
			if m := b.mark(all.Marks, class, e, check); m != nil {
				all.Marks, b.keys[m] = append(all.Marks, m), e.Key
			}
		}
	}
	all.Buffers = b.markedBuffers(f["buffers"].Value, check)
	return all
}

func (b *builder) markedBuffers(n *source.Node, check marksCheck) (names []string) {
	entries, _ := n.Entries(&b.errs)
	for _, e := range entries {
		name, _, ok := b.scope.Resolve(e.Key, desc.ClassBuffer)
		keys, _ := e.Value.Entries(&b.errs)
		switch {
		case !ok || b.scope.Flawed(name):
		case len(keys) > 0:
			b.errs.Add(keys[0].Key.Pos, "a marked buffer goes to everyone, whole and exactly: remove %s", keys[0].Key.Text)
		case slices.Contains(names, name):
			b.errs.Add(e.Key.Pos, "%s is marked twice: remove one", e.Key.Text)
		case check(e.Key, desc.Marks{Buffers: []string{name}}):
			names = append(names, name)
		}
	}
	return names
}

func (b *builder) replicates(n *source.Node, r desc.Replication) bool {
	return b.passes(n, b.Schema.CheckReplication(&r))
}

// passes reports err, if there is one, at n.
func (b *builder) passes(n *source.Node, err error) bool {
	if err != nil {
		b.errs.Add(n.Pos, "%s", strings.ReplaceAll(" "+err.Error(), " "+b.Module.Name+".", " ")[1:])
	}
	return err == nil
}

// member reads Fragment.Field or module.Fragment.Field.
func (b *builder) member(n *source.Node) *desc.Member { return b.memberOf(n, desc.ClassFragment) }

func (b *builder) memberOf(n *source.Node, classes ...desc.Class) *desc.Member {
	text, ok := n.Scalar(&b.errs, "a fragment and its field")
	if n == nil || !ok {
		return nil
	}
	words, cut := strings.Split(text, "."), 1
	if len(words) > 1 && b.Schema.Module(words[0]) != nil {
		cut = 2
	}
	head := *n
	head.Text = strings.Join(words[:cut], ".")
	name, _, ok := b.scope.Resolve(&head, classes...)
	if !ok || b.scope.Flawed(name) {
		return nil
	}
	return &desc.Member{Fragment: name, Path: goPath(words[cut:])}
}

func goPath(words []string) string {
	for i, word := range words {
		if name := source.GoName(word); name != "" {
			words[i] = name
		}
	}
	return strings.Join(words, ".")
}

func (b *builder) mark(earlier []*desc.Mark, class desc.Class, e source.Entry, check marksCheck) *desc.Mark {
	name, _, ok := b.scope.Resolve(e.Key, class)
	f, complete := e.Value.Fields(&b.errs, markKeys...)
	if !ok || !complete || b.scope.Flawed(name) {
		return nil
	}
	if slices.ContainsFunc(earlier, func(m *desc.Mark) bool { return m.Record == name }) {
		b.errs.Add(e.Key.Pos, "%s is marked twice: remove one", e.Key.Text)
		return nil
	}
	m := desc.Mark{Record: name, Private: b.choice(f["to"], "everyone", "owner") == "owner"}
	m.Always, _ = f["always"].Value.Bool(&b.errs)
	if n := f["subject"].Value; n != nil {
		if m.Subject, ok = n.Name(&b.errs); !ok {
			return nil
		}
	}
	valid := func(n *source.Node, fields ...*desc.FieldMark) bool {
		trial := m
		trial.Fields = fields
		return check(n, desc.Marks{Marks: []*desc.Mark{&trial}})
	}
	before := len(b.errs)
	entries, _ := f["fields"].Value.Entries(&b.errs)
	// Fields leaves out a key without a value. Taking that for all fields would give away secrets.
	keys, _ := e.Value.Entries(&b.errs)
	if i := slices.IndexFunc(keys, func(k source.Entry) bool { return k.Key.Text == "fields" }); i >= 0 && len(entries) == 0 && len(b.errs) == before {
		b.errs.Add(keys[i].Key.Pos, "fields is empty: name those to send, or remove it to send all")
		return nil
	}
	if len(entries) == 0 && !valid(e.Key) {
		return nil
	}
	for _, entry := range entries {
		field := b.fieldMark(entry)
		if field != nil && slices.ContainsFunc(m.Fields, func(other *desc.FieldMark) bool { return other.Path == field.Path }) {
			b.errs.Add(entry.Key.Pos, "%s is marked twice: remove one", entry.Key.Text)
		} else if field != nil && valid(entry.Key, field) {
			m.Fields = append(m.Fields, field)
		}
	}
	return &m
}

func (b *builder) fieldMark(e source.Entry) *desc.FieldMark {
	before := len(b.errs)
	f, _ := e.Value.Fields(&b.errs, fieldMarkKeys...)
	m := &desc.FieldMark{
		Path: goPath(strings.Split(e.Key.Text, ".")), Private: b.choice(f["to"], "everyone", "owner") == "owner",
		Precision: b.positive(f["precision"]), Teleport: b.positive(f["teleport"]),
	}
	m.Public = f["to"].Value != nil && !m.Private
	if way := b.choice(f["interpolate"], "none", "linear", "angle", "quaternion"); way != "none" {
		m.Interpolate = desc.Interpolation(way)
	}
	for _, n := range f["range"].Value.Items() {
		m.Range = append(m.Range, b.float(n))
	}
	if len(b.errs) > before {
		return nil
	}
	return m
}

// float reads a number or a constant, or two with a slash between. It gives NaN for a fault.
func (b *builder) float(n *source.Node) float64 {
	if above, below, ok := strings.Cut(n.Text, "/"); ok {
		x, y := *n, *n
		x.Text, y.Text = strings.TrimSpace(above), strings.TrimSpace(below)
		return b.float(&x) / b.float(&y)
	}
	t := desc.Builtin("float64")
	wire, ok := b.scope.Value(n, t, nil)
	if !ok {
		return math.NaN()
	}
	return source.Float(t, wire)
}

func (b *builder) positive(e source.Entry) float64 {
	if e.Value == nil {
		return 0
	}
	before := len(b.errs)
	v := b.float(e.Value)
	if len(b.errs) == before && (!(v > 0) || math.IsInf(v, 1)) {
		b.errs.Add(e.Value.Pos, "%s must be finite and above 0: write a number such as 0.01 or 1/512", e.Key.Text)
	}
	return v
}
