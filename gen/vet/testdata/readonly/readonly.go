package readonly

import (
	"slices"
	"sort"

	"github.com/ecsgen/ecsgen/gen/vet/testdata/game"
	"github.com/ecsgen/ecsgen/gen/vet/testdata/lib"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

type holder struct{ own, shared []float32 }

func (h holder) fillOwn()    { h.own[0] = 1 }
func (h holder) fillShared() { h.shared[0] = 1 }

func typed(speed ecs.ReadOnly[float32]) {
	speed[0] = 1 // want "readonly"
}

func Writes(s game.MoveSystem) {
	speed := s.Speed()
	speed[0] = 1                 // want "this writes to read-only"
	speed[1:][0]++               // want "readonly"
	[]float32(speed)[0] = 1      // want "readonly"
	s.Points()[0].X = 1          // want "readonly"
	copy(speed, s.X())           // want "copy writes"
	clear(speed)                 // want "clear writes"
	_ = append(speed[:0], 1)     // want "append writes"
	slices.Sort(speed)           // want "Sort writes"
	sort.SliceStable(speed, nil) // want "readonly"
	lib.Zero(speed)              // want "Zero, at lib.go:.*writes"
	lib.Tail(speed)[0] = 1       // want "readonly"
	s.Lists()[0].Set(0, 1)       // want "readonly"
	s.Lists()[0].Delete(0)       // want "readonly"
	s.Lists()[0].Slice()[0] = 1  // want "readonly"
	var alias []float32 = speed
	alias[0] = 1 // want "readonly"
	p := &speed[0]
	*p = 1 // want "readonly"
	func() {
		alias[1] = 1 // want "readonly"
	}()
	h := holder{s.X(), speed}
	h.fillOwn()
	h.fillShared() // want "readonly"
	typed(speed)
	lib.Each(speed, func(p *float32) { *p = 1 }) // want "a callback of Each"
	later := s.X()
	for range 2 {
		later[0] = 1 // want "readonly"
		later = speed
	}
}

func Reads(s game.MoveSystem) {
	speed := s.Speed()
	copy(s.X(), speed)
	s.X()[s.Lists()[0].Len()] = lib.Sum(speed)
	lib.Each(speed, func(p *float32) { s.X()[0] = *p })
	lib.Each(s.X(), func(p *float32) { *p = speed[0] })
	list := s.Lists()[0]
	list.Set(0, 1)
	for _, p := range s.Points() {
		p.X = 1
	}
	_ = append(speed[:0:0], speed...)
	speed = slices.Clone(speed)
	slices.Sort(speed)
}
