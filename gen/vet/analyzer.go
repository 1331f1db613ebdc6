// Package vet finds code that can make two runs of a simulation differ.
//
// One analyzer, reach, summarises every function of a package: what it refers
// to, where its values flow, and which rules it breaks. The summaries travel to
// importers as a fact. Each rule's analyzer then reports the faults that a
// system reaches. [Check] runs them on packages, and [Analyzers] hands them to
// any other driver. docs/vet.md describes the rules.
package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"reflect"

	"golang.org/x/tools/go/analysis"
)

// A rule is one kind of fault. check sees every node of untrusted code; the
// rules that follow values have none, and are served by the tracer.
type rule struct {
	name, doc string
	check     func(*scan, ast.Node)
}

var rules = []rule{
	{fuseRule, "report products and quotients that may fuse with a sum", checkComplex},
	{mathRule, "report math functions whose results differ by platform", checkMath},
	{toIntRule, "report unguarded conversions from float to integer", checkToInt},
	{intSizeRule, "report results that depend on whether int has 32 or 64 bits", checkIntSize},
	{capacityRule, "report results that depend on how append grows a slice", checkCapacity},
	{mapRule, "report iteration in map order", checkMapOrder},
	{clockRule, "report wall clocks and timers", checkClock},
	{randomRule, "report random numbers from outside the world", checkRandom},
	{goroutineRule, "report goroutines and select", checkGoroutine},
	{sortRule, "report unstable sorts", checkSort},
	{readOnlyRule, "report writes through a read column", nil},
	{outsideRule, "report writes to state outside the world", nil},
}

// Analyzers returns the whole suite. It leaves test files out unless the flag
// "tests" of the analyzer "reach" is set.
func Analyzers() []*analysis.Analyzer { return suite(false) }

// suite returns allow, reach, and then an analyzer for each rule.
func suite(tests bool) []*analysis.Analyzer {
	reach := &analysis.Analyzer{
		Name:       "reach",
		Doc:        "summarise functions for the other analyzers",
		FactTypes:  []analysis.Fact{new(program)},
		ResultType: reflect.TypeFor[*view](),
		Run:        func(pass *analysis.Pass) (any, error) { return summarise(pass, tests), nil },
	}
	reach.Flags.BoolVar(&tests, "tests", tests, "check test files too")
	all := []*analysis.Analyzer{{
		Name:       allowRule,
		Doc:        "report allow comments that lack a rule or a reason",
		ResultType: reflect.TypeFor[[]Finding](),
		Run:        func(pass *analysis.Pass) (any, error) { return checkAllows(pass, tests), nil },
	}, reach}
	for _, r := range rules {
		all = append(all, &analysis.Analyzer{
			Name:       r.name,
			Doc:        r.doc,
			Requires:   []*analysis.Analyzer{reach},
			ResultType: reflect.TypeFor[[]Finding](),
			Run: func(pass *analysis.Pass) (any, error) {
				return report(pass, pass.ResultOf[reach].(*view), r.name), nil
			},
		})
	}
	return all
}

// report turns the reached faults of one rule into diagnostics. A diagnostic
// must lie in its package, so one from elsewhere is shown where the path to it
// leaves the package.
func report(pass *analysis.Pass, v *view, rule string) (findings []Finding) {
	for _, r := range v.reached(rule) {
		f := Finding{Position: r.Site.position(), Rule: rule, Message: r.Message, System: r.system, edits: r.Edits}
		findings = append(findings, f)
		d := analysis.Diagnostic{Pos: v.pos(r.Site), Message: fmt.Sprintf("%s (%s, reached from %s)", f.Message, rule, f.System)}
		if !d.Pos.IsValid() {
			d.Pos, d.Message = v.pos(r.exit), fmt.Sprintf("%s: %s", r.Site, d.Message)
		} else if len(r.Edits) > 0 {
			fix := analysis.SuggestedFix{Message: "Round the result"}
			file := v.files[r.Site.File]
			for _, e := range r.Edits {
				fix.TextEdits = append(fix.TextEdits, analysis.TextEdit{Pos: file.Pos(e.Start), End: file.Pos(e.End), NewText: []byte(e.Text)})
			}
			d.SuggestedFixes = []analysis.SuggestedFix{fix}
		}
		pass.Report(d)
	}
	return findings
}

// A Finding is one broken rule.
type Finding struct {
	Position token.Position
	Rule     string
	Message  string
	System   string // a system that reaches it; empty for a faulty allow comment
	edits    []edit
}

// String formats the finding as file:line:col: message.
func (f Finding) String() string {
	if f.System == "" {
		return fmt.Sprintf("%s: %s (%s)", f.Position, f.Message, f.Rule)
	}
	return fmt.Sprintf("%s: %s (%s, reached from %s)", f.Position, f.Message, f.Rule, f.System)
}
