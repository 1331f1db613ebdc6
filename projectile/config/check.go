package config

import (
	"encoding"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/generated/core"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/limits"
	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// valueOf returns a fragment of t, or zero if t lacks it.
func valueOf[T any, P interface {
	*T
	encoding.BinaryUnmarshaler
}](r *asset.Reader, t *desc.Template, fragment string) (value T) {
	if wire := wireOf(r, t, fragment); wire != nil {
		_ = P(&value).UnmarshalBinary(wire) // the scope wrote these bytes
	}
	return value
}

// checkValues holds a config to the limits that a launch would.
func checkValues(r *asset.Reader, t *desc.Template, name *source.Node, fields source.Fields) {
	var (
		c      limits.Check
		at     = valueOf[core.Transform](r, t, "core.Transform")
		shot   = valueOf[pd.Shot](r, t, module+"Shot")
		flight = valueOf[pd.Flight](r, t, module+"Flight")
		launch = valueOf[pd.Launch](r, t, module+"Launch")
		brood  = valueOf[pd.Offspring](r, t, module+"Offspring")
	)
	c.Transform(&at)
	c.Body(&shot, &flight)
	c.Launch(&launch, pd.ModeDefault)
	c.Pierce(valueOf[pd.Pierce](r, t, module+"Pierce"))
	c.Bounce(valueOf[pd.Bounce](r, t, module+"Bounce"))
	c.Blast(valueOf[pd.Blast](r, t, module+"Blast"))
	c.Beam(valueOf[pd.Beam](r, t, module+"Beam"))
	c.Offspring(brood)
	for _, fault := range c.Take() {
		r.Errors.Add(locate(fault.Field, name, fields), "%s", fault)
	}
	for i, item := range fields["children"].Value.Items() {
		if i < brood.Children.Len() && brood.Children.At(i).Template == 0 {
			r.Errors.Add(item.Pos, "this child has no Template: name one, or remove the child")
		}
	}
}

// locate returns where a config sets a field such as Launch.Ballistic.Speed, or else where its name is.
func locate(field string, name *source.Node, fields source.Fields) source.Pos {
	for _, k := range keys {
		inner, ok := strings.CutPrefix(field, k.fragment+"."+k.field)
		if n := fields[k.name].Value; ok && n != nil {
			return entry(n, strings.TrimPrefix(inner, ".")).Pos
		}
	}
	if n := fields["defaults"].Value; n != nil {
		for step := range strings.SplitSeq(field, ".") {
			n = entry(n, step)
		}
		return n.Pos
	}
	return name.Pos
}

// entry returns the value of a map's key, whatever its spelling and qualifier, or else n itself.
func entry(n *source.Node, name string) *source.Node {
	var reported source.Errors
	entries, _ := n.Entries(&reported)
	for _, e := range entries {
		if source.GoName(desc.Local(e.Key.Text)) == name {
			return e.Value
		}
	}
	return n
}

// checkFamilies refuses a config that is its own descendant, or has more generations than a launch allows.
func checkFamilies(r *asset.Reader, section *source.Node) {
	var reported source.Errors
	entries, _ := section.Entries(&reported)
	f := family{r, map[*desc.Template]int{}}
	for _, e := range entries {
		name, _ := r.Scope.Qualify(e.Key)
		t := r.Scope.Lookup(name).Template
		if t == nil {
			continue
		}
		at := e.Key.Pos
		if children := entry(e.Value, "Children"); children != e.Value {
			at = children.Pos
		}
		var ancestors pd.OffspringAncestors
		if depth, cycle := f.depth(t, nil); cycle != "" {
			r.Errors.Add(at, "the children of %s lead to a cycle, %s: remove one of those children", e.Key.Text, cycle)
		} else if depth > ancestors.Cap() {
			r.Errors.Add(at, "%s has %d generations of children: keep at most %d", e.Key.Text, depth, ancestors.Cap())
		}
	}
}

type family struct {
	reader *asset.Reader
	depths map[*desc.Template]int
}

// depth returns how many generations descend from t, or spells out a cycle among them.
func (f family) depth(t *desc.Template, line []string) (depth int, cycle string) {
	if known, ok := f.depths[t]; ok {
		return known, ""
	}
	name := desc.Local(t.Name)
	if i := slices.Index(line, t.Name); i >= 0 {
		for _, ancestor := range line[i:] {
			cycle += desc.Local(ancestor) + " -> "
		}
		return 0, cycle + name
	}
	brood := valueOf[pd.Offspring](f.reader, t, module+"Offspring")
	for _, child := range brood.Children.Slice() {
		if next := f.reader.Template(child.Template); next != nil {
			below, cycle := f.depth(next, append(line, t.Name))
			if cycle != "" {
				return 0, cycle
			}
			depth = max(depth, below+1)
		}
	}
	f.depths[t] = depth
	return depth, ""
}
