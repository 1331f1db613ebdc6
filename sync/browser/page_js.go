package browser

import (
	"syscall/js"
	"time"
)

const (
	// slowFrame is more than a frame at 60 Hz.
	slowFrame = 25 * time.Millisecond
	// noFrames is how long the loop waits for a frame before the worker takes over.
	noFrames = 100 * time.Millisecond
	// timer answers each message after the milliseconds that it holds. So ticks never pile up behind a long frame.
	timer = "onmessage = e => setTimeout(() => postMessage(0), e.data)"
)

// withStorage calls f with the tab's storage. Any use of that may throw, if it is denied or full.
func withStorage(f func(storage js.Value)) {
	defer func() {
		switch thrown := recover().(type) {
		case nil, js.Error:
		default:
			panic(thrown)
		}
	}()
	// Unlike Get, Call turns an exception into a panic.
	if storage := js.Global().Get("Reflect").Call("get", js.Global(), "sessionStorage"); storage.Truthy() {
		f(storage)
	}
}

func store(key, value string) {
	withStorage(func(storage js.Value) {
		if value == "" {
			storage.Call("removeItem", key)
		} else {
			storage.Call("setItem", key, value)
		}
	})
}

func load(key string) (value string) {
	withStorage(func(storage js.Value) {
		if item := storage.Call("getItem", key); item.Truthy() {
			value = item.String()
		}
	})
	return value
}

func hidden() bool { return js.Global().Get("document").Get("hidden").Truthy() }

// page needs no lock: a page has one thread, and a callback runs only while every goroutine is blocked.
type page struct {
	worker, script js.Value
	onTick         js.Func
	lastFrame      time.Time
	updating       bool
}

func (l *Loop) start() {
	window := js.Global()
	l.script = window.Get("URL").Call("createObjectURL", window.Get("Blob").New([]any{timer}, map[string]any{"type": "text/javascript"}))
	l.worker, l.lastFrame = window.Get("Worker").New(l.script), time.Now()
	l.onTick = js.FuncOf(func(js.Value, []js.Value) any {
		go l.tick() // a callback must not block
		return nil
	})
	l.worker.Set("onmessage", l.onTick)
	l.worker.Call("postMessage", noFrames.Milliseconds())
}

func (l *Loop) tick() {
	wait := noFrames - time.Since(l.lastFrame)
	l.worker.Call("postMessage", max(wait, time.Second/60).Milliseconds())
	if wait <= 0 {
		l.updateOnce()
	}
}

func (l *Loop) frame() {
	slow := time.Since(l.lastFrame) > slowFrame
	l.lastFrame = time.Now()
	if slow {
		yield()
	}
	l.updateOnce()
}

func (l *Loop) updateOnce() {
	if !l.updating {
		l.updating = true
		l.update()
		l.updating = false
	}
}

// yield returns once the browser has finished this frame, and run the tasks that were waiting.
func yield() {
	done := make(chan struct{})
	wake := js.FuncOf(func(js.Value, []js.Value) any {
		close(done)
		return nil
	})
	defer wake.Release()
	js.Global().Call("setTimeout", wake)
	<-done
}

func (l *Loop) stop() {
	l.worker.Set("onmessage", nil)
	l.worker.Call("terminate")
	js.Global().Get("URL").Call("revokeObjectURL", l.script)
	l.onTick.Release()
}
