package kernel

import "github.com/ecsgen/ecsgen/schema/source"

// Format returns code in the form that a descriptor holds. The result compiles to the same code.
func Format(code string) string { return source.FormatCode(code) }
