package vet

import (
	"go/ast"
	"go/types"
	"strings"
)

// The rules that need only a name or a keyword.
const (
	mathRule      = "math"
	clockRule     = "clock"
	randomRule    = "random"
	goroutineRule = "goroutine"
)

// mathRemedies has the functions of package math that differ by platform and
// that detmath does not offer under the same name.
var mathRemedies = map[string]string{
	"Sincos": "detmath.Sin and detmath.Cos",
	"Hypot":  "detmath.Sqrt of the rounded squares",
	"Cbrt":   "detmath.Pow", "Exp2": "detmath.Pow",
	"Log2": "detmath.Log", "Log10": "detmath.Log", "Log1p": "detmath.Log",
	"Asinh": "detmath.Log", "Acosh": "detmath.Log", "Atanh": "detmath.Log",
	"Expm1": "detmath.Exp", "Sinh": "detmath.Exp", "Cosh": "detmath.Exp", "Tanh": "detmath.Exp",
}

func checkMath(s *scan, n ast.Node) {
	path, receiver, name := s.named(n)
	switch {
	case s.isForeignFloat(n):
		s.fault(mathRule, n, "a float from C or assembly may differ by platform: compute it in Go")
	case path == "math" && among(name, "Sin Cos Tan Asin Acos Atan Atan2 Exp Log Pow"):
		s.fault(mathRule, n, "math.%s differs by platform: use detmath.%[1]s", name)
	case path == "math" && mathRemedies[name] != "":
		s.fault(mathRule, n, "math.%s differs by platform: use %s", name, mathRemedies[name])
	case path == "math" && among(name, "Erf Erfc Erfinv Erfcinv Gamma Lgamma J0 J1 Jn Y0 Y1 Yn"),
		path == "math/cmplx" && !among(name, "Conj Inf IsInf IsNaN NaN"),
		among(path, "math/rand math/rand/v2") && (receiver == "Zipf" || receiver == "Rand" && among(name, "NormFloat64 ExpFloat64")):
		s.fault(mathRule, n, "%s.%s differs by platform: build it from detmath's functions, or use a table in an asset", path, name)
	}
}

// isForeignFloat reports whether n declares a function without a body, or names one of C, that returns a float.
func (s *scan) isForeignFloat(n ast.Node) bool {
	var object types.Object
	switch n := n.(type) {
	case *ast.FuncDecl:
		if n.Body == nil {
			object = s.info.Defs[n.Name]
		}
	case *ast.Ident:
		if strings.HasPrefix(n.Name, "_Cfunc_") {
			object = s.info.Uses[n]
		}
	}
	f, ok := object.(*types.Func)
	return ok && f.Signature().Results().Len() > 0 && isBasic(f.Signature().Results().At(0).Type(), inexact)
}

func checkClock(s *scan, n ast.Node) {
	path, receiver, name := s.named(n)
	if path == "time" && receiver == "" && among(name, "Now Since Until Sleep After AfterFunc Tick NewTicker NewTimer") ||
		path == "context" && among(name, "WithTimeout WithTimeoutCause WithDeadline WithDeadlineCause") {
		s.fault(clockRule, n, "%s.%s depends on the wall clock: use the system's Tick and Dt", path, name)
	}
}

func checkRandom(s *scan, n ast.Node) {
	path, receiver, name := s.named(n)
	if id, ok := n.(*ast.Ident); ok && id.Name == "Reader" {
		if object := s.info.Uses[id]; object != nil && object.Pkg() != nil && object.Pkg().Path() == "crypto/rand" {
			path, name = "crypto/rand", id.Name
		}
	}
	switch {
	case path == "hash/maphash":
		s.fault(randomRule, n, "hash/maphash is seeded anew in each process: use a fixed hash, such as hash/fnv")
	case path == "crypto/rand",
		among(path, "math/rand math/rand/v2") && receiver == "" && !among(name, "New NewSource NewPCG NewChaCha8 NewZipf"):
		s.fault(randomRule, n, "%s.%s differs in each run: use the system's Random", path, name)
	}
}

func checkGoroutine(s *scan, n ast.Node) {
	const remedy = "mark the system parallel instead"
	switch n.(type) {
	case *ast.GoStmt:
		s.fault(goroutineRule, n, "goroutines run in no fixed order: "+remedy)
	case *ast.SelectStmt:
		s.fault(goroutineRule, n, "select depends on timing and chance: send data to the world as a command")
	}
	if path, receiver, name := s.named(n); path == "sync" && receiver == "WaitGroup" && name == "Go" {
		s.fault(goroutineRule, n, "WaitGroup.Go starts a goroutine, and those run in no fixed order: "+remedy)
	}
}
