//go:build !js

package browser

func store(string, string) {}

func load(string) string { return "" }

func hidden() bool { return false }

type page struct{}

func (page) start() {}

func (l *Loop) frame() { l.update() }

func (page) stop() {}
