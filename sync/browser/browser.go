// Package browser keeps a player in its match through what a browser does to a page: a
// reload, a hidden tab, and a held key. It knows no graphics library.
//
// It does its work with GOOS=js. On other platforms it adds nothing, so a game needs no build tags to use it.
package browser

import "github.com/ecsgen/ecsgen/sync/session"

// SaveToken stores a session's token for this tab, until the tab is closed. Other tabs have their
// own, so each is a player. The zero token removes it. name tells one site's games and matches apart.
//
// Where the browser denies the page its storage, nothing is kept.
func SaveToken(name string, token session.Token) {
	var text []byte
	if token != (session.Token{}) {
		text, _ = token.MarshalText() // it never fails
	}
	store(tokenKey+name, string(text))
}

// LoadToken returns what [SaveToken] stored before a reload, or the zero token. Give it in
// the session's Config.Token. If the host refuses it, the seat is gone: join again without.
func LoadToken(name string) (token session.Token) {
	_ = token.UnmarshalText([]byte(load(tokenKey + name))) // anything else is none
	return token
}

const tokenKey = "ecsgen.token."

// Hidden reports whether the page cannot be seen. It then gets no key's release, so send no input.
func Hidden() bool { return hidden() }

// A Loop calls a game's update function in every frame, and also while there are no frames.
type Loop struct {
	update func()
	page
}

// NewLoop returns the loop for a function that updates the session and does not draw.
//
// A hidden tab gets no animation frames, and its timers fire once a second or less. So when no
// frame has come for 100 ms, the loop calls update about 60 times a second by the timer of a worker,
// which browsers do not slow. It does so only while all the game's goroutines are blocked, and never within another
// call of update. A page with a content security policy needs "worker-src blob:".
func NewLoop(update func()) *Loop {
	l := &Loop{update: update}
	l.start()
	return l
}

// Frame calls update. Call it in every frame, from a goroutine that may block, as Ebitengine's Update may.
//
// After a key event Chromium delivers no message until it has drawn, so a held key starves a
// game whose frames are slow. After a slow frame, Frame therefore first lets the browser run what is waiting.
func (l *Loop) Frame() { l.frame() }

// Close ends the calls between frames.
func (l *Loop) Close() { l.stop() }
