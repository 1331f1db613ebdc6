package borrow

import "testing"

type cache struct {
	name   string
	costs  []float32
	paths  map[[2]int]*[]int
	next   *cache
	extra  any
	filled bool
}

func newCache() *cache {
	shared := &[]int{1}
	c := &cache{costs: make([]float32, 3, 4), paths: map[[2]int]*[]int{}, extra: &cache{}}
	for i := range 50 {
		c.paths[[2]int{i, i}] = shared
	}
	c.next = c
	return c
}

func TestDigestChangesWithEveryWriteAndOnlyThen(t *testing.T) {
	for name, write := range map[string]func(*cache){
		"a string":            func(c *cache) { c.name = "x" },
		"a bool":              func(c *cache) { c.filled = true },
		"an element":          func(c *cache) { c.costs[2] = 1 },
		"a length":            func(c *cache) { c.costs = append(c.costs, 0) },
		"a new key":           func(c *cache) { c.paths[[2]int{0, 1}] = nil },
		"behind a map":        func(c *cache) { (*c.paths[[2]int{7, 7}])[0]++ },
		"behind an interface": func(c *cache) { c.extra.(*cache).filled = true },
	} {
		c := newCache()
		before := Digest(c)
		if again := Digest(c); again != before {
			t.Fatal("the digest changed without a write")
		}
		write(c)
		if Digest(c) == before {
			t.Errorf("a write to %s went unseen", name)
		}
	}
}
