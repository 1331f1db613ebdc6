package migrate

import (
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A relation is a field whose rules are stricter than they were. A risk is nil
// if the old schema ruled it out already.
type relation struct {
	fragment    *desc.Record
	field       *desc.Field
	dead, cycle *Risk
}

func (p *Plan) planRelations(old, now *desc.Record) {
	for i, heir := range pair(fields(old), fields(now)) {
		before := old.Fields[i]
		if heir < 0 || now.Fields[heir].Relation == "" || before.Type.Kind != desc.KindEntity {
			continue
		}
		r := relation{fragment: now, field: now.Fields[heir]}
		name := now.Name + "." + r.field.Name
		if before.Relation == "" {
			r.dead = p.risk(name, "it became a relation, so its target must be alive")
		}
		if !r.field.Cycles && (before.Relation == "" || before.Cycles) {
			r.cycle = p.risk(name, "it may no longer form a cycle")
		}
		if r.dead != nil || r.cycle != nil {
			p.relations = append(p.relations, r)
		}
	}
}

// enforce clears the fields that break the new rules.
func (p *Plan) enforce(m *snapshot.Image) {
	if len(p.relations) == 0 {
		return
	}
	living := make([]store.Entity, m.Slots)
	for _, t := range m.Tables {
		for row := range t.Entities.Len() {
			living[t.Entities.At(row).Index()] = t.Entities.At(row)
		}
	}
	for _, r := range p.relations {
		cells := r.cells(m)
		for _, cell := range cells {
			if cell == nil || cell.At(0).IsZero() {
				continue
			}
			if e := cell.At(0); uint(e.Index()) >= uint(len(living)) || living[e.Index()] != e {
				p.lose(r.dead)
				clear(cell)
			}
		}
		if r.cycle != nil {
			p.cutCycles(cells, r.cycle)
		}
	}
}

// cells returns, by slot, the bytes of the field inside m, or nil.
func (r relation) cells(m *snapshot.Image) []snapshot.Handles {
	cells := make([]snapshot.Handles, m.Slots)
	for _, t := range m.Tables {
		for _, part := range t.Parts {
			if part.Record != r.fragment {
				continue
			}
			values := blit.NewReader(part.Values)
			for row := range t.Entities.Len() {
				for _, f := range r.fragment.Fields {
					if cell := f.Type.Next(&values); f == r.field {
						cells[t.Entities.At(row).Index()] = cell
					}
				}
			}
		}
	}
	return cells
}

// cutCycles walks from each slot in turn, and clears the link that leads back into its own walk.
func (p *Plan) cutCycles(cells []snapshot.Handles, risk *Risk) {
	walks := make([]int, len(cells))
	for start := range cells {
		for i := start; walks[i] == 0; {
			walks[i] = start + 1
			if cells[i] == nil || cells[i].At(0).IsZero() {
				break
			}
			next := int(cells[i].At(0).Index())
			if walks[next] == start+1 {
				p.lose(risk)
				clear(cells[i])
			}
			i = next
		}
	}
}
