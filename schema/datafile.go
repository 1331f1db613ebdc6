package schema

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// dataKeys are the top-level keys that the built-in modules read from data files and maps.
var dataKeys = []string{"projectiles", "levels", "terrain", "rows"}

// isDataFile reports whether a file that was given as a schema is plainly a data file. Both kinds may
// have templates and assets, so one with nothing else counts only if it cannot be a schema.
func isDataFile(root *source.Node, alone bool) (data bool) {
	var unreported source.Errors
	sections, _ := root.Entries(&unreported)
	for _, section := range sections {
		entries, _ := section.Value.Entries(&unreported)
		switch key := section.Key.Text; {
		case key == "assets":
			data = data || slices.ContainsFunc(entries, givesValues)
		case key == "templates":
			data = data || alone && needSchema(entries)
		case slices.Contains(fileKeys, key):
			return false
		default:
			data = data || slices.Contains(dataKeys, key)
		}
	}
	return data
}

// givesValues is false for an asset's declaration, even a misspelt one.
func givesValues(asset source.Entry) bool {
	var unreported source.Errors
	declaration, _ := asset.Value.Fields(&unreported, classKeys[desc.ClassAsset]...)
	return asset.Value.Kind != source.Scalar && len(declaration) == 0 && len(unreported) > 0
}

// needSchema reports whether one of the templates names a fragment, or starts from none of the others.
func needSchema(templates []source.Entry) bool {
	known := map[string]bool{}
	for _, t := range templates {
		known[source.GoName(t.Key.Text)] = true
	}
	return slices.ContainsFunc(templates, func(t source.Entry) bool {
		var unreported source.Errors
		fields, _ := t.Value.Fields(&unreported, classKeys[desc.ClassTemplate]...)
		from := fields["from"].Value
		return len(fields["fragments"].Value.Items()) > 0 || from != nil && !known[source.GoName(desc.Local(from.Text))]
	})
}
