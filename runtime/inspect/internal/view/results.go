package view

import (
	"iter"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// matches returns those entities of the i-th table that meet all terms. Do not change them.
func (w *World) matches(q *query, i int) []ecs.Entity {
	entities := w.store.TableEntities(i)
	for _, t := range q.terms {
		if len(entities) == 0 {
			break
		}
		test, all := t(w.tables[i])
		if test != nil {
			entities = slices.DeleteFunc(slices.Clone(entities), func(e ecs.Entity) bool { return !test(e) })
		} else if !all {
			return nil
		}
	}
	return entities
}

// Find counts the entities that a search matches, and yields them from an offset on.
// Those with a fragment of the game's own come before the bookkeeping of imported modules.
func (w *World) Find(search string, offset int) (total int, entities iter.Seq[Entity], err error) {
	q, err := w.parse(search)
	if err != nil {
		return 0, nil, err
	}
	var runs [][]ecs.Entity
	for _, own := range []bool{true, false} {
		for i, t := range w.tables {
			if own == slices.ContainsFunc(t.Fragments, func(r *desc.Record) bool { return w.short(r.Name) != r.Name }) {
				run := w.matches(q, i)
				runs = append(runs, run[min(max(offset-total, 0), len(run)):])
				total += len(run)
			}
		}
	}
	return total, func(yield func(Entity) bool) {
		for _, run := range runs {
			for _, e := range run {
				entity := w.Entity(e)
				entity.Compared = w.compared(q, e)
				if !yield(entity) {
					return
				}
			}
		}
	}, nil
}

// compared returns what e has in the fields that a search tests. Of a list, that is the
// elements that pass, or if none does, its first.
func (w *World) compared(q *query, e ecs.Entity) (nodes []Node) {
	const maxFields, maxValues = 16, 4
	for _, c := range q.compared {
		name := w.short(c.name)
		if len(nodes) == maxFields || !w.store.FragmentOf(c.fragment).Has(e) || slices.ContainsFunc(nodes, func(n Node) bool { return n.Name == name }) {
			continue
		}
		var texts []string
		passed := w.passes(e, c.field, c.test)
		w.passes(e, c.field, func(wire []byte) bool {
			if !passed || c.test(wire) {
				texts = append(texts, w.text(c.leaf, wire))
			}
			return len(texts) > maxValues
		})
		n := Node{Name: name, List: c.repeated}
		for _, text := range texts {
			n.Parts = append(n.Parts, Node{Text: text})
		}
		if !c.repeated {
			n.Text, n.Parts = texts[0], nil
		} else if len(texts) > maxValues {
			n.Parts[maxValues].Text = "…"
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// Results is a page of the entities that a search matches.
type Results struct {
	Total  int      `json:"total"`
	Offset int      `json:"offset"`
	Items  []Entity `json:"items"`
}

// Search returns up to limit of the entities that Find yields, and fewer if they are large.
func (w *World) Search(search string, offset, limit int) (*Results, error) {
	total, entities, err := w.Find(search, offset)
	if err != nil {
		return nil, err
	}
	results, size := &Results{Total: total, Offset: offset}, 0
	for e := range entities {
		results.Items = append(results.Items, e)
		if size += w.spent; len(results.Items) >= limit || size >= pageBytes {
			break
		}
	}
	return results, nil
}
