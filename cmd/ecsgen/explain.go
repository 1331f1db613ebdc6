package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/ecsgen/ecsgen/gen"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// slotSize is what a world spends on an entity outside its table.
const slotSize = 12

func explain(flags *flag.FlagSet) action {
	return withSchema(flags, func(p *gen.Package, stdout, _ io.Writer) error {
		out := tabwriter.NewWriter(stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintf(out, "module %s, fingerprint %016x\n", p.Schema.Root.Name, p.Schema.Fingerprint)
		explainFragments(out, p.Schema)
		explainTemplates(out, p.Schema)
		explainSystems(out, p)
		explainStages(out, p.Schema)
		return out.Flush()
	})
}

func explainFragments(out io.Writer, s *desc.Schema) {
	fmt.Fprintln(out, "\nFRAGMENT\tCOLUMNS\tBYTES")
	for _, r := range s.Fragments {
		fmt.Fprintf(out, "%s\t%d\t%d\n", r.Name, len(r.Columns), valueSize(r))
	}
}

func valueSize(r *desc.Record) int {
	size := 0
	for _, c := range r.Columns {
		size += c.Type.Size
	}
	return size
}

// explainTemplates measures rows in a real world, so the figures cannot drift from the store's.
func explainTemplates(out io.Writer, s *desc.Schema) {
	fmt.Fprintln(out, "\nTEMPLATE\tBYTES PER ENTITY\tVALUES\tTOGGLES AND SHADOWS\tHANDLE")
	w, handle := ecs.NewWorld(s), desc.Builtin("entity").Size
	for _, t := range s.Templates {
		e, values := w.Spawn(ecs.TemplateNamed(t.Name)), 0
		for r := range w.Dynamic().Fragments(e) {
			values += valueSize(r)
		}
		for _, table := range w.Dynamic().Tables() {
			if table.Len > 0 {
				fmt.Fprintf(out, "%s\t%d\t%d\t%d\t%d\n", t.Name, table.RowSize+slotSize, values, table.RowSize-values-handle, handle+slotSize)
			}
		}
		w.Despawn(e)
	}
}

func explainSystems(out io.Writer, p *gen.Package) {
	fmt.Fprintln(out, "\nSYSTEM, IN ORDER\tPHASE\tRUNS AS")
	for _, s := range p.Schema.Systems {
		notes := []string{"Go"}
		if s.Kernel != "" {
			notes[0] = "kernel, vectorized"
			if reason := p.PortableReason(s); reason != "" {
				notes[0] = "kernel, not vectorized: " + reason
			}
		} else if s.Parallel {
			notes[0] = "Go, parallel"
		}
		if s.Every > 1 {
			notes = append(notes, fmt.Sprintf("every %d ticks", s.Every))
		}
		if s.When != "" {
			notes = append(notes, "when "+s.When)
		}
		fmt.Fprintf(out, "%s\t%s\t%s\n", s.Name, cmp.Or(s.Phase, desc.PhaseUpdate), strings.Join(notes, "; "))
	}
}

func explainStages(out io.Writer, s *desc.Schema) {
	fmt.Fprintln(out, "\nSTAGE\tKIND\tSYSTEMS")
	for i, stage := range s.Stages(false) {
		fmt.Fprintf(out, "%d\t%s\t%s\n", i+1, stage.Kind, systemNames(stage))
	}
	heading := "\nAT THE SAME TIME, WITH ecs.WithConcurrentSystems\n"
	for _, stage := range s.Stages(true) {
		if stage.Kind == desc.StageConcurrent {
			fmt.Fprintln(out, heading+systemNames(stage))
			heading = ""
		}
	}
}

func systemNames(stage desc.Stage) string {
	names := make([]string, len(stage.Systems))
	for i, s := range stage.Systems {
		names[i] = s.Name
	}
	return strings.Join(names, ", ")
}
