// Package host has no system, but hands code to one.
package host

import (
	"time"

	"github.com/ecsgen/ecsgen/gen/vet/testdata/reach"
)

type player struct{}

func (player) Think() {
	time.Sleep(1) // want "reached from reach.logic.Move"
}

func Start() {
	time.Sleep(1)
	reach.New(player{}, time.Now) // want "time.Now"
}
