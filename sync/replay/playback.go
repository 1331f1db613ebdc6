package replay

// A playback is a player as the inspector of its schedule sees it.
type playback struct{ *Player }

func (p playback) Ticks() (start, end uint64, ok bool) {
	return p.replay.Start(), p.replay.End(), !p.closed && !p.replaced()
}
