package spatial

import (
	"errors"
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// A meshNode bounds count triangles from first, or with a count of 0, the two nodes from first.
type meshNode struct {
	lo, hi       detmath.Vec3
	first, count uint32
}

const (
	leafTriangles = 4
	// evenDepth is where the tree goes over to halving, which bounds its depth for any mesh.
	evenDepth = 40
)

// NewMesh returns a surface of triangles, from three corners for each. Both sides of a
// triangle are solid, so their winding does not matter. Those without an area are left out.
func NewMesh(corners []detmath.Vec3) (*Terrain, error) {
	if len(corners)%3 != 0 {
		return nil, fmt.Errorf("it has %d corners: give three for each triangle", len(corners))
	}
	t := &Terrain{triangles: make([][3]detmath.Vec3, 0, len(corners)/3)}
	for i, corner := range corners {
		if !(max(abs(corner.X), abs(corner.Y), abs(corner.Z)) <= MaxCoordinate) {
			return nil, fmt.Errorf("triangle %d has a corner at %v: give numbers within ±%v", i/3, corner, MaxCoordinate)
		}
		if i%3 == 2 && hasArea(widen(corners[i-2]), widen(corners[i-1]), widen(corner)) {
			t.triangles = append(t.triangles, [3]detmath.Vec3(corners[i-2:]))
		}
	}
	if len(t.triangles) == 0 {
		return nil, errors.New("it has no triangle with an area: give at least one whose corners are not in a line")
	}
	t.nodes = make([]meshNode, 1, len(t.triangles))
	t.split(0, 0, len(t.triangles), 0)
	t.lo, t.hi = widen(t.nodes[0].lo), widen(t.nodes[0].hi)
	return t, nil
}

// hasArea reports whether a triangle is wide enough for its normal to survive rounding.
func hasArea(a, b, c vec) bool {
	_, area := b.sub(a).cross(c.sub(a)).unit()
	_, longest := b.sub(a).abs().add(c.sub(a).abs()).unit()
	return area > float64(longest*1e-7)
}

func lower(a, b detmath.Vec3) detmath.Vec3 {
	return detmath.Vec3{X: min(a.X, b.X), Y: min(a.Y, b.Y), Z: min(a.Z, b.Z)}
}

func upper(a, b detmath.Vec3) detmath.Vec3 {
	return detmath.Vec3{X: max(a.X, b.X), Y: max(a.Y, b.Y), Z: max(a.Z, b.Z)}
}

// split makes a node of some triangles, which it divides at the middle of their widest spread.
func (t *Terrain) split(node, first, count, depth int) {
	own := t.triangles[first : first+count]
	if count <= leafTriangles {
		n := meshNode{own[0][0], own[0][0], uint32(first), uint32(count)}
		for _, c := range own {
			n.lo, n.hi = lower(lower(n.lo, c[0]), lower(c[1], c[2])), upper(upper(n.hi, c[0]), upper(c[1], c[2]))
		}
		t.nodes[node] = n
		return
	}
	left := partition(own)
	if left == 0 || left == count || depth >= evenDepth {
		left = count / 2
	}
	children := len(t.nodes)
	t.nodes = append(t.nodes, meshNode{}, meshNode{})
	t.split(children, first, left, depth+1)
	t.split(children+1, first+left, count-left, depth+1)
	a, b := t.nodes[children], t.nodes[children+1]
	t.nodes[node] = meshNode{lo: lower(a.lo, b.lo), hi: upper(a.hi, b.hi), first: uint32(children)}
}

// partition moves the triangles of the lower half to the front, and counts them.
func partition(triangles [][3]detmath.Vec3) (left int) {
	sum := func(i int) detmath.Vec3 { return triangles[i][0].Add(triangles[i][1]).Add(triangles[i][2]) }
	lo, hi := sum(0), sum(0)
	for i := range triangles {
		lo, hi = lower(lo, sum(i)), upper(hi, sum(i))
	}
	spread := segmentOf(widen(lo), widen(hi))
	axis := flag(spread.half.y > spread.half.x)
	if spread.half.z > spread.half.at(axis) {
		axis = 2
	}
	for i := range triangles {
		if widen(sum(i)).at(axis) < spread.center.at(axis) {
			triangles[left], triangles[i] = triangles[i], triangles[left]
			left++
		}
	}
	return left
}

// meshPieces searches below a node that the way is known to meet, the earlier child first.
func (t placed) meshPieces(node uint32, way *sweptBox, m *mover, found func(piece)) {
	n, whole := &t.nodes[node], period{0, m.limit}
	if n.count > 0 {
		for _, c := range t.triangles[n.first:][:n.count] {
			if !way.during(whole, widen(lower(c[0], lower(c[1], c[2]))), widen(upper(c[0], upper(c[1], c[2])))).isEmpty() {
				found(piece{kind: trianglePiece, id: t.id, a: t.toWorld(widen(c[0])), b: t.toWorld(widen(c[1])), c: t.toWorld(widen(c[2]))})
			}
		}
		return
	}
	var met [2]period
	for i := range met {
		child := &t.nodes[n.first+uint32(i)]
		met[i] = way.during(whole, widen(child.lo), widen(child.hi))
	}
	earlier := flag(met[1].begin < met[0].begin)
	for _, i := range [2]int{earlier, 1 - earlier} {
		if !met[i].isEmpty() && met[i].begin <= m.limit {
			t.meshPieces(n.first+uint32(i), way, m, found)
		}
	}
}
