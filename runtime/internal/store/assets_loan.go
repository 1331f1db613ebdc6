package store

// A loan is a replay's assets, which a world has in place of its own. It is a Resource, so
// that it ends when anything but the replay replaces the state.
type loan struct {
	w *World
	// own and lent are nil while there is no loan.
	own, lent *Assets
	// loading says that the replay is replacing the state.
	loading bool
}

func (l *loan) Reset() { l.w.ReturnAssets() }

// loan returns nil if w has never had one.
func (w *World) loan() *loan {
	for _, r := range w.resources {
		if l, ok := r.Resource.(*loan); ok {
			return l
		}
	}
	return nil
}

// OwnAssets returns the assets that w has when it has borrowed none.
func (w *World) OwnAssets() *Assets {
	if l := w.loan(); l != nil && l.lent == w.assets {
		return l.own
	}
	return w.assets
}

// BorrowAssets gives w other assets, and calls load, which replaces the state. If load fails
// w is unchanged. The loan lasts until ReturnAssets, or until the state is next replaced.
func (w *World) BorrowAssets(a *Assets, load func() error) error {
	l := w.loan()
	if l == nil {
		l = &loan{w: w}
		w.AddResource("", l)
	}
	own, before := w.OwnAssets(), w.assets
	l.loading = true
	defer func() { l.loading = false }()
	w.setAssets(a)
	if err := load(); err != nil {
		w.setAssets(before)
		return err
	}
	l.own, l.lent = own, a
	return nil
}

// WithOwnAssets calls load, which replaces the state, with w's own assets, unless it is
// BorrowAssets that is loading. If load fails, a loan goes on.
func (w *World) WithOwnAssets(load func() error) error {
	l := w.loan()
	if l == nil || l.loading || l.lent != w.assets {
		return load()
	}
	w.setAssets(l.own)
	err := load()
	if err != nil {
		w.setAssets(l.lent)
	}
	return err
}

// ReturnAssets gives w its own assets back, and keeps its state.
func (w *World) ReturnAssets() {
	l := w.loan()
	if l == nil || l.loading {
		return
	}
	own := w.OwnAssets()
	l.own, l.lent = nil, nil
	if own == w.assets {
		return
	}
	// Restoring finds each entity's template again, in the other list of templates.
	saved := w.sections()
	w.setAssets(own)
	if err := w.RestoreState(saved, 0); err != nil {
		panic("ecs: a world cannot restore its own snapshot: " + err.Error())
	}
}
