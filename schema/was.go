package schema

import (
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// was returns the qualified old names of a declaration.
func (b *builder) was(it *item, f source.Fields) []string {
	var names []string
	for _, n := range f["was"].Value.Items() {
		name, ok := b.scope.Qualify(n)
		if !ok {
			continue
		}
		live := b.scope.Lookup(name).Class == it.Class
		if it.Class == desc.ClassSystem {
			live = b.byName[part{system: true, name: name}] != nil
		}
		if b.claim(part{name: name, field: "as " + string(it.Class)}, n, live) {
			names = append(names, name)
		}
	}
	return names
}

// memberWas returns the old names of a field or enum value, whose siblings are in live.
func (b *builder) memberWas(owner *item, was *source.Node, live map[string]*source.Node) []string {
	var names []string
	for _, n := range was.Items() {
		if name, ok := n.Name(&b.errs); ok && b.claim(part{name: owner.name, field: name}, n, live[name] != nil) {
			names = append(names, name)
		}
	}
	return names
}

// claim gives an old name one heir, so that a save loads in only one way.
func (b *builder) claim(id part, n *source.Node, live bool) bool {
	switch first := b.oldNames[id]; {
	case live:
		b.errs.Add(n.Pos, "%s is still declared, so a save could mean either: rename it, or remove it from was", n.Text)
	case first != nil:
		b.errs.Add(n.Pos, "%s is already an old name at %s: remove one was", n.Text, first.Pos)
	default:
		b.oldNames[id] = n
		return true
	}
	return false
}

// memberName enters the name of a field, enum value, phase or system's query among its siblings.
func (b *builder) memberName(n *source.Node, siblings map[string]*source.Node) (string, bool) {
	name, ok := n.Name(&b.errs)
	switch first := siblings[name]; {
	case !ok:
	case first == nil:
		siblings[name] = n
		return name, true
	case first.Text == n.Text:
		b.errs.Add(n.Pos, "%s is listed twice, first at line %d: remove one", n.Text, first.Pos.Line)
	default:
		b.errs.Add(n.Pos, "%s and %s at line %d are both %s in Go: rename one", n.Text, first.Text, first.Pos.Line, name)
	}
	return "", false
}
