// Package track tells which blocks of a run of values were written, and since when. It knows
// nothing of worlds.
//
//	writers        now and then           each reader, at its own pace
//	set [Marks] ──▶ they become [Stamps] ──▶ a [Set] of blocks to copy, hash or compare
//
// Time is counted in epochs, from 1. A reader remembers the last epoch that it has seen, and 0
// stands for none. None of this is state: it may say that a block was written when it was not,
// and never the reverse.
package track

import "github.com/ecsgen/ecsgen/runtime/desc"

// Block is how many values share a mark and a stamp.
const Block = 1 << desc.BlockShift

// Blocks returns how many blocks n values take.
func Blocks(n int) int { return (n + Block - 1) / Block }
