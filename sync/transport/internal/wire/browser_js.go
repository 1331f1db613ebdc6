package wire

import "syscall/js"

// Catch, when deferred, turns a JavaScript exception into an error.
func Catch(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case js.Error:
		*err = thrown
	default:
		panic(thrown)
	}
}

// Uint8Array returns a copy of bytes for the browser to keep.
func Uint8Array(bytes []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(bytes))
	js.CopyBytesToJS(array, bytes)
	return array
}
