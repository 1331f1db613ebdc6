// Package entt runs the fly kernel's arithmetic in C++, in a process of its own.
package entt

import (
	"bufio"
	_ "embed" // for the program's source
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
	"github.com/ecsgen/ecsgen/benchmarks/internal/workload"
)

//go:embed cpp/fly.cpp
var source string

// A Program is the compiled C++ side. It runs one process at a time.
type Program struct {
	path    string
	process *exec.Cmd
	input   io.WriteCloser
	output  *bufio.Reader
	err     error

	ticks        int
	height, life float32
}

// Build compiles the program into dir. include is the folder that holds entt/.
func Build(include, dir string) (*Program, error) {
	p := &Program{path: filepath.Join(dir, "fly")}
	compile := exec.Command("g++", "-std=c++20", "-O3", "-march=native", "-ffp-contract=off", "-DNDEBUG", "-I", include, "-x", "c++", "-o", p.path, "-")
	compile.Stdin = strings.NewReader(source)
	if out, err := compile.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("compiling against EnTT in %s: %w\n%s", include, err, out)
	}
	return p, nil
}

// Side starts a process with n entities. If anything fails its times are 0, and Stop says why.
func (p *Program) Side(n int) trial.Side {
	if p.err = p.Stop(); p.err == nil {
		p.err = p.start(n)
	}
	p.run(workload.Cruising)
	return trial.Side{Timed: p.run}
}

func (p *Program) start(n int) error {
	process := exec.Command(p.path, strconv.Itoa(n))
	input, inputErr := process.StdinPipe()
	output, outputErr := process.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, process.Start()); err != nil {
		return err
	}
	p.process, p.input, p.output, p.ticks = process, input, bufio.NewReader(output), 0
	return nil
}

func (p *Program) run(ticks int) (nanoseconds float64) {
	if p.err == nil {
		_, p.err = fmt.Fprintln(p.input, ticks)
	}
	if p.err == nil {
		_, p.err = fmt.Fscanln(p.output, &nanoseconds, &p.height, &p.life)
	}
	p.ticks += ticks
	return nanoseconds
}

// Stop ends the process, if there is one. It returns an error if that failed, or
// if its results are not bit for bit those of Go.
func (p *Program) Stop() error {
	if p.process != nil {
		p.err, p.process = errors.Join(p.err, p.input.Close(), p.process.Wait()), nil
		if want := workload.Flown(p.ticks); p.err == nil && (p.height != want.At.Z || p.life != want.Life) {
			p.err = fmt.Errorf("the C++ side reached height %v and life %v, but Go %v and %v", p.height, p.life, want.At.Z, want.Life)
		}
	}
	return p.err
}
