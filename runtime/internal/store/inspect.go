package store

// TableEntities returns the entities of the i-th of Tables. Do not change them.
func (w *World) TableEntities(i int) []Entity { return w.sorted[i].entities() }

// EntityAt returns the living entity with an index, or the zero one.
func (w *World) EntityAt(index uint32) Entity {
	if uint(index) >= uint(len(w.slots)) || w.slots[index].table() == 0 {
		return Entity{}
	}
	return w.occupant(index)
}

// TemplateName returns the name of a template of the schema or of a data file, or "". A world
// that was opened from a save knows the names, though it lacks the data files.
func (w *World) TemplateName(id uint32) string {
	if t := w.Template(id); t != nil {
		return t.Name()
	}
	if origin := w.catalog.Origin(id); origin != 0 {
		return w.catalog.Templates[origin-1].Name
	}
	return ""
}

// OriginsOf returns the names of the first few templates, in the catalog's order, that living entities were spawned from.
func (w *World) OriginsOf(entities []Entity, most int) (names []string) {
	found := make([]bool, 1+len(w.catalog.Templates))
	for _, e := range entities {
		found[w.slots[e.index].origin()] = true
	}
	for i, t := range w.catalog.Templates {
		if found[1+i] && len(names) < most {
			names = append(names, t.Name)
		}
	}
	return names
}
