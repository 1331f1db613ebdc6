// Run measures the suite, compares it with the recorded results, and records it
// in benchmarks/results.txt and docs/performance.md. From the repository's root:
//
//	go run ./benchmarks/run [-run REGEXP] [-entt INCLUDE] [-ispc COMPILER] [-check] [-accept]
//
// It exits with 1 if a ratio has fallen behind the recorded one.
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"time"
)

type options struct {
	filter                *regexp.Regexp
	entt, ispc            string
	budget                time.Duration
	check, accept, output bool
}

func main() {
	o := options{filter: regexp.MustCompile("")}
	flag.Func("run", "measure only the cases that match `regexp`, such as Query.*n=1000$", func(s string) (err error) {
		o.filter, err = regexp.Compile(s)
		return err
	})
	flag.StringVar(&o.entt, "entt", "", "also compare with EnTT, whose headers are in `folder`/entt; needs g++")
	flag.StringVar(&o.ispc, "ispc", "", "also compare with ISPC, whose compiler is `program`; needs g++")
	flag.DurationVar(&o.budget, "time", 500*time.Millisecond, "how long to measure each case")
	flag.BoolVar(&o.check, "check", false, "compare, but record nothing")
	flag.BoolVar(&o.accept, "accept", false, "record also the ratios that have fallen behind")
	flag.BoolVar(&o.output, "print", false, "only print the samples, for benchstat")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(o, ".", os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
