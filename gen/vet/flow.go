package vet

import (
	"slices"
	"strings"
)

// These bound the work on recursive types and huge functions.
const (
	maxDepth     = 6   // steps in a path
	maxFlows     = 256 // origins of one value
	maxCallbacks = 2   // callbacks within callbacks
)

// A path leads into a value. Each step ends in a slash, and is a field's name,
// a result's index, deref or called. An array's elements share the array's path.
type path string

// deref steps to what a pointer, slice or map refers to.
const deref path = "*/"

// called steps to what a function returns.
const called path = "()/"

func step(name string) path { return path(name + "/") }

func (p path) tooDeep() bool { return strings.Count(string(p), "/") > maxDepth }

type origin uint8

const (
	fromProduct  origin = iota // an unrounded product or quotient
	fromInteger                // an int or uint that holds a number of Bits bits
	fromOverflow               // an int or uint that may need over 32 bits; Name is its expression
	fromAppend                 // a slice with whatever spare capacity append gave it
	fromFunc                   // the function Name
	fromParam                  // the part From of parameter Param of the function Name; a receiver is 0
	fromGlobal                 // the package variable Name, whose node is Owner
	fromCaptured               // the variable Name, captured from the function Owner
	fromColumn                 // an ecs.ReadOnly
)

// A flow says where the part At of a value may come from.
type flow struct {
	At          path
	Origin      origin
	Name, Owner string
	Param       int
	From        path
	Site        site
	Open, Close edit // round a product

	// Bits is explained by fromInteger and by anyBitDiffers. A parameter has
	// multipliedBits once it is multiplied, by the expression Owner at Site.
	Bits int
}

// An effect is something that a function does to the part From of a parameter.
type effect struct {
	Param   int
	From    path
	Site    site
	Allowed string
}

// A callback is a call of the part From of a parameter, with Flow in argument Arg.
type callback struct {
	Param, Arg int
	From       path
	Flow       flow
}

type store struct {
	Param int
	Flow  flow
}

// merge appends what set lacks.
func merge[T comparable](set []T, more ...T) []T {
	for _, m := range more {
		if len(set) < maxFlows && !slices.Contains(set, m) {
			set = append(set, m)
		}
	}
	return set
}

// appendNew is merge without a limit.
func appendNew[T comparable](set []T, more T) []T {
	if slices.Contains(set, more) {
		return set
	}
	return append(set, more)
}

// project returns the flows of the part p of a value.
func project(flows []flow, p path) (part []flow) {
	for _, f := range flows {
		if rest, ok := strings.CutPrefix(string(f.At), string(p)); ok {
			f.At = path(rest)
		} else if rest, ok := strings.CutPrefix(string(p), string(f.At)); ok && f.Origin >= fromParam {
			// Whatever lies inside or behind foreign memory is foreign too.
			if f.At = ""; f.Origin == fromParam {
				if f.From += path(rest); f.From.tooDeep() {
					continue
				}
			}
		} else {
			continue
		}
		part = merge(part, f)
	}
	return part
}

// nest returns the flows of a value whose part p has the given flows.
func nest(flows []flow, p path) (whole []flow) {
	for _, f := range flows {
		if f.At = p + f.At; !f.At.tooDeep() {
			whole = append(whole, f)
		}
	}
	return whole
}

// whole keeps the flows of the value itself, and drops those of its parts.
func whole(flows []flow) []flow {
	return slices.DeleteFunc(slices.Clone(flows), func(f flow) bool { return f.At != "" })
}

// lastPointer returns the path of the last pointer that p follows.
func (p path) lastPointer() (path, bool) {
	i := strings.LastIndex(string(p), string(deref))
	return p[:max(i, 0)], i >= 0
}
