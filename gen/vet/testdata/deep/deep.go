package deep

import "time"

func Stamp() int64 {
	return time.Now().Unix() // want "wall clock.*reached from reach.logic.Move"
}

func Unused() time.Time { return time.Now() }

func Foreign() time.Time { return time.Now() }
