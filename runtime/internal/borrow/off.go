//go:build !ecsdebug

package borrow

// Checked says that the program was built with the tag ecsdebug.
const Checked = false
