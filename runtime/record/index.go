package record

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

var errPlace = fmt.Errorf("%w: it is out of place", ecs.ErrDamaged)

// An indexer reads a replay once, and fills in its header, keyframes and gaps.
type indexer struct {
	*Replay
	search search
	// lost says that the last gap is open: ticks are dropped until a keyframe comes.
	lost bool
	// assetHash is that of the next keyframe.
	assetHash uint64
}

func (x *indexer) run() error {
	for at := int64(preambleSize); at < x.size; {
		e, err := x.search.head(at)
		if err == nil {
			err = x.search.try(e)
		}
		if err != nil {
			if at, err = x.recover(e, err); err != nil {
				return err
			}
			continue
		}
		err = x.take(e)
		if isFault(err) {
			x.lose(at, recordAt(at, err))
		} else if err != nil {
			return recordAt(at, err)
		}
		at = e.end
	}
	return nil
}

// recover notes a record that is not intact, and returns the offset of the next that is.
func (x *indexer) recover(e extent, fault error) (next int64, err error) {
	if !isFault(fault) {
		return 0, fault
	}
	next, cut, err := x.search.skip(e)
	switch {
	case err != nil:
		return 0, err
	case cut:
		x.cut = recordAt(e.start, ErrTruncated)
	case errors.Is(fault, ErrTruncated):
		x.lose(e.start, recordAt(e.start, errLength))
	default:
		x.lose(e.start, recordAt(e.start, fault))
	}
	return next, nil
}

// lose opens a gap, unless one is open.
func (x *indexer) lose(offset int64, cause error) {
	if x.lost {
		return
	}
	gap := Gap{To: math.MaxUint64, Offset: offset, Size: x.size - offset, cause: cause}
	if len(x.keyframes) > 0 {
		gap.From = x.End()
	}
	x.gaps, x.lost = append(x.gaps, gap), true
}

// take adds an intact record.
func (x *indexer) take(e extent) error {
	if e.kind >= kindOptional {
		return nil
	}
	if err := x.search.fits(e); err != nil {
		return err
	}
	size := min(e.length(), 8) // most kinds begin with a number, which is all that the index needs
	if e.kind == kindHeader || e.kind == kindBuild {
		size = e.length()
	}
	payload, err := x.search.bytes(e.payload, int(size))
	switch {
	case err != nil:
		return err
	case (e.kind == kindHeader) != (e.start == preambleSize):
		return errPlace
	case e.kind != kindTick && len(payload) < 8:
		return errLength
	}
	switch e.kind {
	case kindHeader:
		return x.takeHeader(payload)
	case kindBuild:
		return x.takeBuild(payload)
	case kindAssets:
		x.assetHash = binary.LittleEndian.Uint64(payload)
		x.assets[x.assetHash] = e.start
		return nil
	case kindJump, kindKeyframe:
		return x.takeKeyframe(e, binary.LittleEndian.Uint64(payload))
	case kindTick, kindCheckedTick:
		return x.takeTick(e)
	default:
		return errPlace
	}
}

func (x *indexer) takeHeader(payload []byte) error {
	header, err := readHeader(payload)
	if err == nil {
		x.header, x.assetHash = header, header.Assets
	}
	return err
}

func (x *indexer) takeBuild(payload []byte) error {
	b, err := readBuild(payload)
	if err != nil {
		return err
	}
	x.assetHash, x.checksums = b.assets, b.checksums
	if x.header.Partial {
		x.header.Assets, x.header.GameVersion, x.header.Partial = b.assets, b.gameVersion, false
		for i := range x.keyframes {
			x.keyframes[i].assets = b.assets
		}
	}
	return nil
}

func (x *indexer) takeTick(e extent) error {
	switch {
	case x.lost:
		return nil
	case len(x.keyframes) == 0 || x.End() == math.MaxUint64:
		return errPlace
	}
	x.keyframes[len(x.keyframes)-1].End++
	x.checked = x.checked || e.kind == kindCheckedTick
	return nil
}

func (x *indexer) takeKeyframe(e extent, tick uint64) error {
	n, jump := len(x.keyframes), e.kind == kindJump || x.lost
	if !jump && (n == 0 || tick != x.End() || tick == x.keyframes[n-1].Tick) {
		return fmt.Errorf("%w: it is a keyframe of another tick than the log's", ecs.ErrDamaged)
	}
	if x.lost {
		gap := &x.gaps[len(x.gaps)-1]
		gap.From, gap.To, gap.Size, x.lost = min(gap.From, tick), tick, e.start-gap.Offset, false
	}
	for n > 0 && x.keyframes[n-1].Tick >= tick {
		n--
	}
	if n > 0 {
		x.keyframes[n-1].End = min(x.keyframes[n-1].End, tick)
	}
	x.keyframes = append(x.keyframes[:n], Keyframe{Tick: tick, End: tick, Jump: jump, offset: e.start, logOffset: e.end, assets: x.assetHash})
	return nil
}
