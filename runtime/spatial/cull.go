package spatial

import (
	"math/bits"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// Paths is many paths as columns of equal length, one row each.
type Paths struct {
	FromX, FromY, FromZ []float32
	ToX, ToY, ToZ       []float32
	Radius              []float32 // nil if every radius is 0
}

// At returns one row as a path through the whole step.
func (p *Paths) At(row int, mask Layers) Path {
	var radius float32
	if p.Radius != nil {
		radius = p.Radius[row]
	}
	return Path{
		From:   detmath.Vec3{X: p.FromX[row], Y: p.FromY[row], Z: p.FromZ[row]},
		To:     detmath.Vec3{X: p.ToX[row], Y: p.ToY[row], Z: p.ToZ[row]},
		Radius: radius,
		Mask:   mask,
	}
}

// Reach returns a reach for [Index.Build] that covers nearly all of the rows. It
// reads a small sample of them, and disregards a few that are far longer than the
// rest. For several batches, use the reach of the largest.
func (p *Paths) Reach() float32 {
	var (
		sample [sampleSize]float32
		random detmath.Rand
	)
	reaches, rows := sample[:0], p.rows()
	for range min(rows, sampleSize) {
		path := p.At(random.IntN(rows), 0)
		if reach := float32(path.From.Distance(path.To)/2) + path.Radius; reach >= 0 && reach < worldLimit {
			reaches = append(reaches, reach)
		}
	}
	if len(reaches) == 0 {
		return 0
	}
	slices.Sort(reaches)
	usual, longest := reaches[len(reaches)*7/8], reaches[len(reaches)-1]
	return float32(min(longest, 2*usual)*1.125) + 2*minHalfSize
}

func (p *Paths) slice(lo, hi int) Paths {
	part := Paths{p.FromX[lo:hi], p.FromY[lo:hi], p.FromZ[lo:hi], p.ToX[lo:hi], p.ToY[lo:hi], p.ToZ[lo:hi], nil}
	if p.Radius != nil {
		part.Radius = p.Radius[lo:hi]
	}
	return part
}

func (p *Paths) rows() int {
	n := len(p.FromX)
	if len(p.FromY) != n || len(p.FromZ) != n || len(p.ToX) != n || len(p.ToY) != n || len(p.ToZ) != n ||
		p.Radius != nil && len(p.Radius) != n {
		panic("spatial: the columns of Paths differ in length; slice them all to the same rows")
	}
	return n
}

const (
	blockSize = 512 // rows culled at a time, so that later passes find them in cache
	lanes     = 8   // rows in a vector
)

// block is a run of rows, with its axes in the plane's order.
type block struct {
	fromU, fromV, fromW, toU, toV, toW, radius []float32
}

var noRadii [blockSize]float32

// Cull appends, in ascending order, the rows that may hit something, at a small
// part of the cost of sweeping each. The others hit nothing, whatever their mask
// and start. Which rows are kept in vain is unspecified, so only the hits of a
// following [Index.Sweep] may change the simulation.
func (ix *Index) Cull(dst []int32, paths *Paths) []int32 {
	rows := paths.rows()
	if !ix.searchable() {
		return dst
	}
	var kept [blockSize]int32
	for lo := 0; lo < rows; {
		hi := min(lo+blockSize, rows&^(lanes-1))
		if hi == lo {
			hi = rows
		}
		n := ix.cullOwn(&kept, paths, lo, hi)
		if ix.static != nil {
			n = ix.static.cullMore(&kept, n, paths, lo, hi)
		}
		for _, row := range kept[:n] {
			dst = append(dst, int32(lo)+row)
		}
		lo = hi
	}
	return dst
}

// cullOwn lists those of rows [lo, hi) that may hit a shape that is not static, counted from lo, and returns their number.
func (ix *Index) cullOwn(kept *[blockSize]int32, paths *Paths, lo, hi int) int {
	o, p := &ix.occupancy, ix.plane
	if len(ix.shapes) == 0 {
		return 0
	}
	if o.reach == 0 {
		for row := range hi - lo {
			kept[row] = int32(row)
		}
		return hi - lo
	}
	from := [3]*[]float32{&paths.FromX, &paths.FromY, &paths.FromZ}
	to := [3]*[]float32{&paths.ToX, &paths.ToY, &paths.ToZ}
	b := block{
		(*from[p.u])[lo:hi], (*from[p.v])[lo:hi], (*from[p.w])[lo:hi],
		(*to[p.u])[lo:hi], (*to[p.v])[lo:hi], (*to[p.w])[lo:hi], noRadii[:hi-lo],
	}
	if paths.Radius != nil {
		b.radius = paths.Radius[lo:hi]
	}
	n := o.keep(kept, &b)
	if o.hasVast {
		n = o.addNearVast(kept, n, &b, p)
	}
	return ix.refine(kept[:n], &b)
}

// cullMore is cullOwn that merges its rows with the n that are kept already.
func (ix *Index) cullMore(kept *[blockSize]int32, n int, paths *Paths, lo, hi int) int {
	var (
		more [blockSize]int32
		set  [blockSize / 64]uint64
	)
	for _, rows := range [2][]int32{kept[:n], more[:ix.cullOwn(&more, paths, lo, hi)]} {
		for _, row := range rows {
			set[row/64] |= 1 << (row % 64)
		}
	}
	n = 0
	for i, word := range set {
		for ; word != 0; word &= word - 1 {
			kept[n] = int32(64*i + bits.TrailingZeros64(word))
			n++
		}
	}
	return n
}

// keepPortable lists the rows that may touch a marked shape, and counts them.
func (o *occupancy) keepPortable(kept *[blockSize]int32, b *block) int {
	return o.keepLevel(kept[:o.keepMarked(kept, b)], b)
}

// keepMarked lists the rows whose midpoint is on a set bit, or that are too long
// for the bitmap to judge. It is the loop that every projectile pays for: it
// writes each row and lets the bit decide whether the next overwrites it, so an
// occupied cell costs no mispredicted branch.
func (o *occupancy) keepMarked(kept *[blockSize]int32, b *block) int {
	radius := b.radius
	fromU, fromV, toU, toV := b.fromU[:len(radius)], b.fromV[:len(radius)], b.toU[:len(radius)], b.toV[:len(radius)]
	t, bitmap, reach, perCell := o.table, o.bits, o.reach, o.perCell
	var n uint32
	for i, r := range radius {
		kept[n%blockSize] = int32(i)
		du, dv, room := toU[i]-fromU[i], toV[i]-fromV[i], reach-r
		if room += room; room < 0 || float32(du*du)+float32(dv*dv) > room*room {
			n++
			continue
		}
		slot := t.slot(bitCell(fromU[i]+toU[i], perCell), bitCell(fromV[i]+toV[i], perCell))
		n += uint32(bitmap[slot/8]) >> (slot % 8) & 1
	}
	return int(n)
}

// keepLevel drops the rows that pass above or below every marked shape.
func (o *occupancy) keepLevel(kept []int32, b *block) int {
	n := 0
	for _, i := range kept {
		kept[n] = i
		n += between(b.fromW[i], b.toW[i], b.radius[i], o.floor, o.ceiling)
	}
	return n
}

// addNearVast merges in the rows that may touch the shapes left out of the bitmap.
func (o *occupancy) addNearVast(kept *[blockSize]int32, n int, b *block, p plane) int {
	var already [blockSize]bool
	for _, i := range kept[:n] {
		already[i] = true
	}
	lo, hi := o.vast.lo, o.vast.hi
	n = 0
	for i, r := range b.radius {
		if already[i] || between(b.fromW[i], b.toW[i], r, lo[p.w], hi[p.w]) != 0 &&
			between(b.fromU[i], b.toU[i], r, lo[p.u], hi[p.u])&between(b.fromV[i], b.toV[i], r, lo[p.v], hi[p.v]) != 0 {
			kept[n] = int32(i)
			n++
		}
	}
	return n
}

// between returns 1 if a sphere that moves along one axis touches [lo, hi], else 0.
func between(from, to, radius, lo, hi float32) int {
	lo, hi = lo-radius, hi+radius
	return (flag(from >= lo) | flag(to >= lo)) & (flag(from <= hi) | flag(to <= hi))
}
