package inspect

import (
	"strconv"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
)

type replayStatus struct {
	GameVersion string `json:"gameVersion"`
	End         uint64 `json:"end,string"`
	// Keyframes has their ticks.
	Keyframes []string `json:"keyframes"`
	Damage    string   `json:"damage"`
}

func describeReplay(r *record.Replay) *replayStatus {
	s := &replayStatus{GameVersion: printable(r.Header().GameVersion), End: r.End()}
	for _, k := range r.Keyframes() {
		s.Keyframes = append(s.Keyframes, strconv.FormatUint(k.Tick, 10))
	}
	switch err := r.Damage(); {
	case len(r.Gaps()) > 0:
		s.Damage = "has gaps: " + err.Error()
	case err != nil:
		s.Damage = "ends early: " + err.Error()
	}
	return s
}

type reportStatus struct {
	Tick     uint64    `json:"tick,string"`
	Note     string    `json:"note"`
	Findings []finding `json:"findings"`
	Omitted  int       `json:"omitted"`
}

type finding struct {
	Kind   ecs.DiffKind `json:"kind"`
	Entity string       `json:"entity"`
	// Name is the declaration that Where begins with.
	Name     string   `json:"name"`
	Where    string   `json:"where"`
	Local    string   `json:"local"`
	Remote   string   `json:"remote"`
	Suspects []string `json:"suspects"`
}

// suspects words what the schema allows as no more than that.
func suspects(f record.Finding) (phrases []string) {
	for i, names := range [][]string{f.Writers, f.Spawners, f.Despawners, f.Resources} {
		if len(names) > 0 {
			start := [...]string{"may have been written by ", "may have been spawned by ", "may have been despawned by ", "those systems use "}[i]
			phrases = append(phrases, start+strings.Join(names, ", "))
		}
	}
	return phrases
}

func describeReport(r *record.Report) *reportStatus {
	s := &reportStatus{Tick: r.Tick, Note: printable(r.Note), Omitted: r.Omitted}
	for _, d := range r.Findings {
		f := finding{Kind: d.Kind, Name: d.Name, Where: d.Name + d.Path, Local: d.A, Remote: d.B, Suspects: suspects(d)}
		if !d.Entity.IsZero() {
			f.Entity = d.Entity.String()
		}
		if d.System != "" {
			f.Where += " for " + d.System
		}
		s.Findings = append(s.Findings, f)
	}
	return s
}
