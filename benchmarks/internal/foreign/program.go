// Package foreign runs baselines in other languages, each in a process of its own.
package foreign

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"

	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// A Program is a compiled baseline. It runs one process at a time.
type Program struct {
	path, mode string
	// warm is how many ticks come before any is timed.
	warm int
	// check is given the two numbers that the process has printed last.
	check func(n, ticks int, got detmath.Vec2) error

	process *exec.Cmd
	input   io.WriteCloser
	output  *bufio.Reader
	err     error

	n, ticks int
	result   detmath.Vec2
}

// Side starts a process with n entities. If anything fails its times are 0, and Stop says why.
func (p *Program) Side(n int) trial.Side {
	if p.err = p.Stop(); p.err == nil {
		p.err = p.start(n)
	}
	p.run(p.warm)
	return trial.Side{Timed: p.run}
}

func (p *Program) start(n int) error {
	process := exec.Command(p.path, strconv.Itoa(n), p.mode)
	input, inputErr := process.StdinPipe()
	output, outputErr := process.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, process.Start()); err != nil {
		return err
	}
	p.process, p.input, p.output, p.n, p.ticks = process, input, bufio.NewReader(output), n, 0
	return nil
}

func (p *Program) run(ticks int) (nanoseconds float64) {
	if p.err == nil {
		_, p.err = fmt.Fprintln(p.input, ticks)
	}
	if p.err == nil {
		_, p.err = fmt.Fscanln(p.output, &nanoseconds, &p.result.X, &p.result.Y)
	}
	p.ticks += ticks
	return nanoseconds
}

// Stop ends the process, if there is one. It returns an error if that failed, or
// if its results are not those of Go.
func (p *Program) Stop() error {
	if p.process != nil {
		p.err, p.process = errors.Join(p.err, p.input.Close(), p.process.Wait()), nil
		if p.err == nil {
			p.err = p.check(p.n, p.ticks, p.result)
		}
	}
	return p.err
}
