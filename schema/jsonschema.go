package schema

import _ "embed" // for the JSON Schema

//go:embed ecsgen.schema.json
var jsonSchema string

// JSONSchema returns a JSON Schema (draft 7) of the syntax, for editors. It
// knows keys and their shapes, but not which names are declared.
func JSONSchema() []byte { return []byte(jsonSchema) }
