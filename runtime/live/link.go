package live

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync"
)

// ecsgen watch starts a game with two pipes, and their descriptors in ECSGEN_WATCH. Each carries JSON
// values. The game sends an empty reply when it attaches, and then one for each request but "resume".
// The other end is in cmd/ecsgen/internal/watch.

type request struct {
	// Verb is "save", "load", "reload" or "resume".
	Verb string
	// World is the snapshot to load.
	World []byte
}

type reply struct {
	Error string
	// World is the snapshot that was saved.
	World []byte
	// Data is the outcome of a reload: "reloaded", "same", or "restart" if only that would take them up.
	Data string
}

type link struct {
	requests chan request
	replies  *json.Encoder
	greeting sync.Once
}

// watcher is nil unless ecsgen watch started this process.
var watcher = inherit()

func inherit() *link {
	const variable = "ECSGEN_WATCH"
	var in, out uintptr
	if _, err := fmt.Sscan(os.Getenv(variable), &in, &out); err != nil {
		return nil
	}
	_ = os.Unsetenv(variable) // the game's own children are not watched
	l := &link{requests: make(chan request, 1), replies: json.NewEncoder(os.NewFile(out, "replies"))}
	go func() {
		l.receive(os.NewFile(in, "requests"))
		os.Exit(1) // ecsgen watch was killed, and nothing else would end this game
	}()
	return l
}

func (l *link) receive(pipe io.Reader) {
	for decoder := json.NewDecoder(pipe); ; {
		var r request
		if decoder.Decode(&r) != nil {
			return
		}
		l.requests <- r
	}
}

// send drops its error, because a broken pipe ends the process through receive.
func (l *link) send(r reply) { _ = l.replies.Encode(r) }
