package view

import (
	"iter"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// matches returns those entities of the i-th table that meet all terms. Do not change them.
func (w *World) matches(terms []term, i int) []ecs.Entity {
	entities := w.store.TableEntities(i)
	for _, t := range terms {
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
	terms, err := w.parse(search)
	if err != nil {
		return 0, nil, err
	}
	var runs [][]ecs.Entity
	for _, own := range []bool{true, false} {
		for i, t := range w.tables {
			if own == slices.ContainsFunc(t.Fragments, func(r *desc.Record) bool { return w.short(r.Name) != r.Name }) {
				run := w.matches(terms, i)
				runs = append(runs, run[min(max(offset-total, 0), len(run)):])
				total += len(run)
			}
		}
	}
	return total, func(yield func(Entity) bool) {
		for _, run := range runs {
			for _, e := range run {
				if !yield(w.Entity(e)) {
					return
				}
			}
		}
	}, nil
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
