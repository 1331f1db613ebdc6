// Package source reads YAML as people save it, for schemas and data files alike.
//
// [Parse] turns a [File] into a tree of [Node] values with positions and
// comments, and with aliases and merge keys resolved. The methods of Node walk it
// strictly. A [Scope] resolves names against a schema, and reads values and
// templates into wire bytes. Each step adds what is wrong to one [Errors] and
// goes on, so that a single run reports every fault.
package source
