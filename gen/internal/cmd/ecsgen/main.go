// Command ecsgen is `ecsgen generate` and nothing else, for the built-in modules. The whole
// command imports their code to check data files, so it could not repair that code.
package main

import (
	"flag"
	"log"
	"os"

	"github.com/ecsgen/ecsgen/gen"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 || os.Args[1] != "generate" {
		log.Fatal("usage: ecsgen generate [-out DIR] FILE...")
	}
	out := flag.String("out", "", "the generated code belongs in `DIR`")
	_ = flag.CommandLine.Parse(os.Args[2:]) // it exits on an error
	p, err := gen.Load(flag.Args(), *out)
	if err == nil {
		err = p.Write()
	}
	if err != nil {
		log.Fatal(err)
	}
}
