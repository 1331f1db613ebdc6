// Command twins writes package kernelmath's functions, from the text that kernels inline.
package main

import (
	"log"
	"os"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
)

func main() {
	text, err := kernel.Twins()
	if err == nil {
		err = os.WriteFile("kernelmath.gen.go", text, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
