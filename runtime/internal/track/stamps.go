package track

// group is how many blocks a reader can rule out at once.
const group = 16

// Stamps holds the epoch in which each block was last written. The zero value is ready, and
// treats the blocks as one until Reserve is called, so what nobody reads costs no memory.
type Stamps struct {
	// latest is the greatest stamp, and all the least.
	latest, all    uint64
	blocks, groups []uint64
}

// Reserve makes room for the blocks of n values.
func (s *Stamps) Reserve(n int) {
	if groups := (Blocks(n) + group - 1) / group; groups > len(s.groups) {
		memory := make([]uint64, groups*(group+1))
		copy(memory, s.groups)
		copy(memory[groups:], s.blocks)
		s.groups, s.blocks = memory[:groups], memory[groups:]
	}
}

// SetAll stamps every block. Epochs never go back.
func (s *Stamps) SetAll(epoch uint64) { s.latest, s.all = epoch, epoch }

// AllAt reports whether the blocks are known to have that stamp, all of them.
func (s *Stamps) AllAt(epoch uint64) bool { return s.all == epoch }

// Set stamps blocks [lo, hi).
func (s *Stamps) Set(lo, hi int, epoch uint64) {
	if s.latest = epoch; hi > len(s.blocks) {
		s.all = epoch
		return
	}
	blocks := s.blocks[lo:hi]
	for i := range blocks {
		blocks[i] = epoch
	}
	for g := lo / group; g*group < hi; g++ {
		s.groups[g] = epoch
	}
}

// SetValue stamps the block of value i.
func (s *Stamps) SetValue(i int, epoch uint64) { s.Set(i/Block, i/Block+1, epoch) }

// SetEach stamps the blocks of a set.
func (s *Stamps) SetEach(set *Set, epoch uint64) {
	for lo, hi := set.Run(0); lo < hi; lo, hi = set.Run(hi) {
		s.Set(lo/Block, Blocks(hi), epoch)
	}
}

// After reports whether any block was written after an epoch.
func (s *Stamps) After(epoch uint64) bool { return s.latest > epoch || epoch == 0 }
