// Package navigation runs the built-in module navigation, whose fragments and
// events are in package navigationdata.
//
// A game's schema imports the module and starts its archetypes from the module's:
//
//	imports: [navigation]
//	archetypes:
//	  Soldier: {from: navigation.Walker}
//	  Barracks: {from: navigation.Building}
//
// The generated schedule then walks each Soldier to its Goal, around the walls,
// the barracks and the other soldiers.
//
//   - Give a world its grid: [Map], [WithMap].
//   - Read a map from a file: package navigation/mapfile.
//   - Find one shortest path, at once: [Finder].
package navigation
