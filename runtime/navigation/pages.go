package navigation

import (
	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/grid"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/sectors"
)

// A pageTable finds the pages of fields. A field has pages only for the sectors that it has
// searched, and all fields draw on one pool. Pages are numbered from 1, so that 0 is none.
type pageTable struct {
	pages   ecs.ReadOnly[nd.Page]
	buckets ecs.ReadOnly[uint32]
}

// bucket keeps a field's neighbouring sectors together, so that a search writes few blocks.
func (t pageTable) bucket(field, sector uint32) int {
	return int((sector + field*0x9e3779b1>>8) & uint32(len(t.buckets)-1))
}

func (t pageTable) find(field, sector uint32) uint32 {
	n := t.buckets[t.bucket(field, sector)]
	for n != 0 && (t.pages[n-1].Field != field || t.pages[n-1].Sector != sector) {
		n = t.pages[n-1].Chain
	}
	return n
}

// covers reports whether a field has a page for any of some sectors.
func (t pageTable) covers(field uint32, r grid.Rect, columns int32) bool {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if t.find(field, uint32(y*columns+x)) != 0 {
				return true
			}
		}
	}
	return false
}

// value returns a field's cost from a portal to its goal, or 0, and whether that is final.
func (t pageTable) value(field uint16, portal int32) (value uint32, closed bool) {
	n, slot := t.find(uint32(field), uint32(portal)/sectors.Slots), uint32(portal)%sectors.Slots
	if n == 0 {
		return 0, false
	}
	return t.pages[n-1].Values[slot], t.pages[n-1].Closed>>slot&1 != 0
}

// page returns a field's page for a sector, and adds it if there is none.
func (p *planner) page(field uint16, sector uint32) uint32 {
	if n := p.find(uint32(field), sector); n != 0 {
		return n
	}
	// One field cannot fill the pool, so there is another to take pages from.
	for p.work.FreePage == 0 && int64(p.work.Pages) == int64(len(p.pages)) {
		p.release(p.leastUsed(int(field)))
	}
	n := p.work.FreePage
	if n != 0 {
		p.work.FreePage = p.pages[n-1].Next
	} else {
		p.work.Pages++
		n = p.work.Pages
	}
	f, bucket := p.fields[field], p.bucket(uint32(field), sector)
	p.setPage(n, nd.Page{Field: uint32(field), Sector: sector, Next: f.FirstPage, Chain: p.buckets[bucket]})
	p.s.SetBucketsCell(bucket, n)
	f.FirstPage = n
	p.s.SetFieldsCell(int(field), f)
	return n
}

func (p *planner) setPage(n uint32, page nd.Page) { p.s.SetPagesCell(int(int32(n))-1, page) }

// leastUsed returns the field, other than one, that has been in use but not for the longest time.
func (p *planner) leastUsed(except int) uint16 {
	least := -1
	for i := range p.fields[:p.work.Fields] {
		if f := &p.fields[i]; f.Size != 0 && i != except && (least < 0 || f.Used < p.fields[least].Used) {
			least = i
		}
	}
	p.spend(int(p.work.Fields % (2 * MaxFields) / fieldsPerStep))
	return uint16(least)
}

// release makes a field unused, and frees its pages.
func (p *planner) release(field uint16) {
	for n := p.fields[field].FirstPage; n != 0; {
		page := p.pages[n-1]
		bucket := p.bucket(page.Field, page.Sector)
		if before := p.buckets[bucket]; before == n {
			p.s.SetBucketsCell(bucket, page.Chain)
		} else {
			for p.pages[before-1].Chain != n {
				before = p.pages[before-1].Chain
			}
			linked := p.pages[before-1]
			linked.Chain = page.Chain
			p.setPage(before, linked)
		}
		p.setPage(n, nd.Page{Next: p.work.FreePage})
		p.work.FreePage, n = n, page.Next
		p.spend(1)
	}
	p.s.SetFieldsCell(int(field), nd.Field{})
}
