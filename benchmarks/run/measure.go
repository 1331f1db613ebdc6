package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/ecsgen/ecsgen/benchmarks/internal/foreign"
	"github.com/ecsgen/ecsgen/benchmarks/internal/report"
	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
)

func (o options) measure(c trial.Case) (e report.Entry, err error) {
	debug.FreeOSMemory() // so that no case runs beside the scavenging of the one before
	switch {
	case c.Baseline == nil:
		e.Result, err = o.measureForeign(c)
	case c.Portable && !builtPortable():
		e.Result, err = o.measurePortable(c)
	default:
		e.Result = c.Measure(o.budget)
	}
	e.Machine = fmt.Sprintf("%s with %d CPUs, %s %s/%s", strings.TrimSpace(cpuid.CPU.BrandName), runtime.NumCPU(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return e, err
}

func (o options) measureForeign(c trial.Case) (trial.Result, error) {
	dir, err := os.MkdirTemp("", "ecsgen-foreign")
	if err != nil {
		return trial.Result{}, err
	}
	defer os.RemoveAll(dir)
	var program *foreign.Program
	if c.Against == "ISPC" {
		program, err = foreign.ISPC(o.ispc, dir, strings.HasPrefix(c.Name, "Flock"))
	} else {
		program, err = foreign.EnTT(o.entt, dir)
	}
	if err != nil {
		return trial.Result{}, err
	}
	c.Baseline = program.Side
	result := c.Measure(o.budget)
	return result, program.Stop()
}

func builtPortable() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.ContainsFunc(info.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-tags" && slices.Contains(strings.Split(s.Value, ","), "purego")
	})
}

// measurePortable has a build of this command with the purego tag measure both sides.
func (o options) measurePortable(c trial.Case) (trial.Result, error) {
	child := exec.Command("go", "run", "-tags", "purego", "./benchmarks/run", "-print", "-time", o.budget.String(), "-run", "^"+regexp.QuoteMeta(c.ID())+"$")
	child.Stderr = os.Stderr
	text, err := child.Output()
	if err != nil {
		return trial.Result{}, fmt.Errorf("measuring %s with the purego tag: %w", c.ID(), err)
	}
	results, err := report.Parse(text)
	return results[c.ID()].Result, err
}
