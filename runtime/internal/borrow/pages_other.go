//go:build !(ecsdebug && linux && (amd64 || arm64))

package borrow

import "unsafe"

const unsupported = "ecs: the tag ecsdebug needs Linux on amd64 or arm64: run these tests there, in a container or in WSL 2"

func newAddresses(int) pages       { panic(unsupported) }
func (pages) share()               { panic(unsupported) }
func (pages) unshare()             { panic(unsupported) }
func (pages) revoke()              { panic(unsupported) }
func (pages) alias(unsafe.Pointer) { panic(unsupported) }
func (pages) protect(access)       { panic(unsupported) }
