package desc

import "slices"

// A Stage is consecutive systems that a schedule runs as one piece of work. Its
// result is always that of running them in turn.
type Stage struct {
	Kind    StageKind
	Systems []*System
}

// A StageKind says how the systems of a stage run.
type StageKind string

const (
	// StageSingle is one system.
	StageSingle StageKind = "single"
	// StageFused is kernels that run block by block. Strict Go systems may follow them, of which
	// the last is parallel: its parts run the kernels on the rows that nothing looks at before.
	StageFused StageKind = "fused"
	// StageConcurrent is systems that run at the same time, because none writes what another touches.
	StageConcurrent StageKind = "concurrent"
)

// Stages divides the systems into stages, of which some may be concurrent if that is asked for.
func (s *Schema) Stages(concurrent bool) []Stage {
	var stages []Stage
	for systems := s.Systems; len(systems) > 0; {
		stage := Stage{StageSingle, systems[:1]}
		if n := s.fusable(systems); n > 1 {
			stage = Stage{StageFused, systems[:n]}
		} else if concurrent {
			if n := s.independent(systems); n > 1 {
				stage = Stage{StageConcurrent, systems[:n]}
			}
		}
		stage.Systems = slices.Clip(stage.Systems)
		stages, systems = append(stages, stage), systems[len(stage.Systems):]
	}
	return stages
}

// fusable returns how many of the systems, from the first, can be fused. One that watches
// for changes must see all of them before it starts, so it cannot go block by block. Nor can one that reaches beyond its row.
func (s *Schema) fusable(systems []*System) int {
	kernels := 0
	for kernels < len(systems) && systems[kernels].Kernel != "" && !systems[kernels].Query.Watches() && !s.reaches(systems[kernels]) {
		kernels++
	}
	if kernels == 0 {
		return 0
	}
	// Kernels run late and conditions are tested early, so their singletons must keep their values.
	written := map[string]bool{}
	for i := kernels; i < len(systems); i++ {
		d := systems[i]
		if !d.Strict || d.Kernel != "" || len(d.Near) > 0 || slices.ContainsFunc(s.tested(d), func(name string) bool { return written[name] }) {
			break
		}
		if d.Parallel && !d.Query.Watches() {
			return i + 1
		}
		changesKernel := func(k *System) bool { return slices.ContainsFunc(k.Read, d.Writes) }
		if d.Parallel || d.restructures() || slices.ContainsFunc(systems[:kernels], changesKernel) {
			break
		}
		for _, name := range d.Write {
			written[name] = true
		}
	}
	return kernels
}

// independent returns how many of the systems, from the first, can run at the same time. It stops before a fused stage.
func (s *Schema) independent(systems []*System) int {
	all := footprint{}
	for i, d := range systems {
		own := s.footprintOf(d)
		follows := func(earlier *System) bool {
			return slices.Contains(d.After, earlier.Name) || slices.Contains(earlier.Before, d.Name)
		}
		switch {
		case d.restructures() && !d.Parallel: // every system can see its spawns and despawns at once, through Alive
			return i
		case all.conflicts(own), d.phase() != systems[0].phase(), slices.ContainsFunc(systems[:i], follows), s.fusable(systems[i:]) > 1:
			return i
		case d.restructures(): // its changes are queued until the stage ends, and a later system must see them
			return i + 1
		}
		all.add(own)
	}
	return len(systems)
}
