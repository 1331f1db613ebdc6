package view

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A term is one condition of a search. Given a table, it returns the test for that table's
// rows, or nil and the answer for all of them.
type term func(t ecs.TableInfo) (test func(ecs.Entity) bool, all bool)

// A query is a search that has been read.
type query struct {
	terms []term
	// compared has the fields that the terms test, for results to show.
	compared []compared
}

type compared struct {
	*field
	test func(wire []byte) bool
}

const (
	maxTerms = 16
	operator = `(!=|<=|>=|=|<|>|~)`
	literal  = `("(?:[^"\\]|\\.)*"|[^\s"]*)`
)

// termSyntax has the groups: negation, table, name, operator, literal.
var termSyntax = regexp.MustCompile(`^(!?)(?:(\{[^}]*\})|([^\s!=<>~{}"]+)(?:\s*` + operator + `\s*` + literal + `)?)(?:\s+|$)`)

// parse reads the language that docs/inspector.md describes.
func (w *World) parse(search string) (*query, error) {
	q := &query{}
	for rest := strings.TrimSpace(search); rest != ""; {
		m := termSyntax.FindStringSubmatch(rest)
		if m == nil {
			return nil, fmt.Errorf(`cannot read %q: write terms such as Health, !Frozen, Health.Points<50, Name~"a b" or 12v3`, rest)
		}
		if len(q.terms) == maxTerms {
			return nil, fmt.Errorf("a search has at most %d terms", maxTerms)
		}
		t, err := w.term(q, m[2], m[3], m[4], m[5])
		if err != nil {
			return nil, err
		}
		if m[1] != "" {
			t = negated(t)
		}
		q.terms, rest = append(q.terms, t), rest[len(m[0]):]
	}
	return q, nil
}

func (w *World) term(q *query, table, name, operator, literal string) (term, error) {
	switch {
	case table != "":
		return w.tableTerm(table)
	case operator != "":
		return w.fieldTerm(q, name, operator, literal)
	case '0' <= name[0] && name[0] <= '9':
		wanted, err := w.ParseEntity(name)
		return func(ecs.TableInfo) (func(ecs.Entity) bool, bool) {
			return func(e ecs.Entity) bool { return e == wanted }, false
		}, err
	default:
		return w.fragmentTerm(name)
	}
}

func negated(t term) term {
	return func(table ecs.TableInfo) (func(ecs.Entity) bool, bool) {
		test, all := t(table)
		if test == nil {
			return nil, !all
		}
		return func(e ecs.Entity) bool { return !test(e) }, false
	}
}

func either(tests []func(ecs.Entity) bool) func(ecs.Entity) bool {
	if len(tests) == 0 {
		return nil
	}
	return func(e ecs.Entity) bool {
		return slices.ContainsFunc(tests, func(test func(ecs.Entity) bool) bool { return test(e) })
	}
}

func (w *World) tableTerm(text string) (term, error) {
	// wanted has the fragments that each name may stand for.
	var wanted []func(*desc.Record) bool
	for _, name := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("{}, ", r) }) {
		fits := func(r *desc.Record) bool { return w.short(r.Name) == name }
		if !slices.ContainsFunc(w.schema.Fragments, fits) {
			fits = func(r *desc.Record) bool { return endsIn(r.Name, name) }
		}
		if !slices.ContainsFunc(w.schema.Fragments, fits) {
			return nil, fmt.Errorf("%q is not a fragment%s", name, suggestion(name, w.fragmentNames()))
		}
		wanted = append(wanted, fits)
	}
	return func(t ecs.TableInfo) (func(ecs.Entity) bool, bool) {
		left := slices.Clone(t.Fragments)
		for _, fits := range wanted {
			if !slices.ContainsFunc(t.Fragments, fits) {
				return nil, false
			}
			left = slices.DeleteFunc(left, fits)
		}
		return nil, len(left) == 0
	}, nil
}

// fragmentTerm takes part of a name too, so that results come while the name is typed.
// A name that fits no fragment may be a template's.
func (w *World) fragmentTerm(name string) (term, error) {
	for _, fits := range []func(string, string) bool{endsIn, contains} {
		if !slices.ContainsFunc(w.schema.Fragments, func(r *desc.Record) bool { return fits(r.Name, name) }) {
			continue
		}
		return func(t ecs.TableInfo) (func(ecs.Entity) bool, bool) {
			var tests []func(ecs.Entity) bool
			for _, r := range t.Fragments {
				switch {
				case !fits(r.Name, name):
				case !r.Toggle:
					return nil, true
				default:
					tests = append(tests, func(e ecs.Entity) bool { return w.world.Dynamic().On(e, r) })
				}
			}
			return either(tests), false
		}, nil
	}
	if ids, err := w.parseTemplate(name); err == nil {
		return func(ecs.TableInfo) (func(ecs.Entity) bool, bool) {
			return func(e ecs.Entity) bool { return slices.Contains(ids, w.store.TemplateOf(e)) }, false
		}, nil
	}
	advice := cmp.Or(suggestion(name, w.fragmentNames()), "; to test a field, add an operator and a value")
	return nil, fmt.Errorf("no fragment has %q in its name%s", name, advice)
}

func (w *World) fieldTerm(q *query, name, operator, literal string) (term, error) {
	if literal == "" {
		return nil, fmt.Errorf("give a value after %s%s", name, operator)
	}
	if literal[0] == '"' {
		text, err := strconv.Unquote(literal)
		if err != nil {
			return nil, fmt.Errorf("cannot read the string %s: escape it as in Go", literal)
		}
		literal = text
	}
	// Of the fields that share a name, those count that the literal suits.
	tests := map[*desc.Record][]func(ecs.Entity) bool{}
	var refusal error
	for _, f := range w.allFields() {
		if !endsIn(f.name, name) {
			continue
		}
		test, err := w.comparison(f, operator, literal)
		if err != nil {
			refusal = cmp.Or(refusal, errors.New(w.short(f.name)+": "+err.Error()))
			continue
		}
		tests[f.fragment] = append(tests[f.fragment], func(e ecs.Entity) bool { return w.passes(e, f, test) })
		q.compared = append(q.compared, compared{f, test})
	}
	if len(tests) == 0 && refusal == nil {
		return nil, fmt.Errorf("no fragment has a field %q that holds a single value or a list of them%s", name, suggestion(name, w.fieldNames(name)))
	}
	if len(tests) == 0 {
		return nil, refusal
	}
	return func(t ecs.TableInfo) (func(ecs.Entity) bool, bool) {
		var present []func(ecs.Entity) bool
		for _, r := range t.Fragments {
			present = append(present, tests[r]...)
		}
		return either(present), false
	}, nil
}
