// Package manual has no code, only the tests of what README.md and docs promise a
// stranger: that links lead somewhere, that ecsgen installs, and that the steps of the
// tutorial and the how-tos print what they say.
//
// The tests that compile ecsgen anew run only when asked, on Unix:
//
//	go test ./cmd/ecsgen/internal/manual -install          # installations, tutorial and how-tos
//	go test ./cmd/ecsgen/internal/manual -install -update  # also rewrite the pages' stale output
//	go test ./cmd/ecsgen/internal/manual -full             # also build the command vendored, and for Windows and macOS
//
// They use no network. Other modules come from the module cache, which
// "go mod tidy -diff" fills and they only read.
package manual
