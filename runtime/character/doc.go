// Package character runs the built-in module character, whose fragments and events are in package characterdata.
//
// A game need not import it. Its schema imports the module, and one of its systems sets each character's Intent:
//
//	imports: [character]
//	archetypes:
//	  Hero:
//	    from: character.Walker
//	    defaults: {character.Character: {Speed: 7}}
//	systems:
//	  Steer: {read: [input], write: [character.Intent]}
//
// This package reads and writes the world. The geometry is in internal/mover.
package character
