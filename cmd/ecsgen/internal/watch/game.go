package watch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A request and a reply are the messages that runtime/live describes.
type (
	request struct {
		Verb  string
		World []byte
	}
	reply struct {
		Error string
		World []byte
		Data  string
	}
)

var errEnded = errors.New("the game ended before it answered")

// A game is a process of one build. Except for ask, its methods work on nil, which is no game.
type game struct {
	cmd    *exec.Cmd
	digest uint64
	// dir holds its own copy of the program, because Windows cannot replace one that runs.
	dir      string
	requests *os.File
	replies  chan reply
	done     chan struct{}
}

// start gives the game the terminal, and two pipes of its own.
func start(p program, scratch string, c Config) (_ *game, err error) {
	dir, err := os.MkdirTemp(scratch, "game-")
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, p.name+programSuffix)
	g := &game{cmd: exec.Command(path, c.Args...), digest: p.digest, dir: dir, replies: make(chan reply), done: make(chan struct{})}
	g.cmd.Stdin, g.cmd.Stdout, g.cmd.Stderr, g.cmd.WaitDelay = os.Stdin, c.Stdout, c.Stderr, time.Second
	gameIn, requests, inErr := os.Pipe()
	replies, gameOut, outErr := os.Pipe()
	defer gameIn.Close()
	defer gameOut.Close()
	err = errors.Join(inErr, outErr, os.WriteFile(path, p.code, 0o700))
	if err == nil {
		in, out := bequeath(g.cmd, gameIn, gameOut)
		g.cmd.Env = append(g.cmd.Environ(), fmt.Sprintf("ECSGEN_WATCH=%d %d", in, out))
		err = g.cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, requests.Close(), replies.Close(), os.RemoveAll(dir))
	}
	g.requests = requests
	go g.receive(replies)
	go func() {
		_ = g.cmd.Wait() // ProcessState says how it ended
		close(g.done)
	}()
	return g, nil
}

func (g *game) receive(pipe *os.File) {
	defer pipe.Close()
	for decoder := json.NewDecoder(pipe); ; {
		var r reply
		if decoder.Decode(&r) != nil {
			return
		}
		select {
		case g.replies <- r:
		case <-g.done:
			return
		}
	}
}

func (g *game) replied() <-chan reply {
	if g == nil {
		return nil
	}
	return g.replies
}

func (g *game) ended() <-chan struct{} {
	if g == nil {
		return nil
	}
	return g.done
}

func (g *game) runs(p program) bool { return g != nil && g.digest == p.digest }

// send drops its error, because the pipe breaks only when the game ends, which done reports.
func (g *game) send(r request) { _ = json.NewEncoder(g.requests).Encode(r) }

// ask waits for the reply, and calls slow once if that takes long.
func (g *game) ask(ctx context.Context, r request, slow func()) (reply, error) {
	g.send(r)
	for late := time.After(patience); ; {
		select {
		case answer := <-g.replies:
			if answer.Error != "" {
				return reply{}, errors.New(answer.Error)
			}
			return answer, nil
		case <-late:
			slow()
		case <-g.done:
			return reply{}, errEnded
		case <-ctx.Done():
			return reply{}, ctx.Err()
		}
	}
}

func (g *game) resume() {
	if g != nil {
		g.send(request{Verb: "resume"})
	}
}

// stop returns when the process is gone, and so has released its ports and files.
func (g *game) stop() {
	if g == nil {
		return
	}
	_ = g.cmd.Process.Kill() // it may have ended already
	<-g.done
	_ = g.requests.Close()
	_ = os.RemoveAll(g.dir) // what is left goes with the scratch folder
}
