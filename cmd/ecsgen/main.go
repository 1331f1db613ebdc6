// Command ecsgen generates an entity component system in Go from a YAML schema.
// Run it without arguments for its subcommands, or see docs/command.md.
package main

import "os"

func main() {
	serveGoVet(os.Args[1:])
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}
