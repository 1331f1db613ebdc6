package replicate

import (
	"math/bits"

	"github.com/ecsgen/ecsgen/runtime/delta"
)

// A record is what one datagram says about one entity. ID 0 stands for the singletons.
type record struct {
	id NetworkID
	manner
	// guessed says that lanes are sent as their distance from where the two baselines lead.
	guessed  bool
	template int
	// cause goes with the template, to the entity's owner.
	cause cause
	state state
	// endedAgo is how many stamps ago a projectile that is gone was first missed.
	endedAgo uint64
	// seenFrom is the tick at which the entity came into view. It is not sent.
	seenFrom uint64
}

// A manner is the part of a record that neighbours tend to share.
type manner struct {
	// gone ends the entity. still says that it is at rest, and so must not be extrapolated. With gone, it
	// says that a projectile ended in its last step, and did not just leave the view.
	gone, still, owned bool
	// age is how many stamps old the baseline is, or 0 if that is the template. span is how
	// much older the baseline before it is, or 0 if there is none.
	age, span uint64
	// carrier is the nearest entity above it that the client owns, or 0.
	carrier NetworkID
}

// A listing is the memory of a datagram's run of records, which ascend by ID.
type listing struct {
	next NetworkID
	manner
	gaps, templates, ends delta.Size
}

// head writes or reads all of r but its state.
func (c *codec) head(l *listing, r *record) {
	s := &c.stream
	if f := c.courses; f != nil {
		f.seenFrom = r.seenFrom
		if l.next == 0 {
			f.beginMessage()
		}
	}
	r.id = l.next + NetworkID(s.Number(uint64(r.id-l.next), &l.gaps))
	if !s.Bool(r.manner == l.manner) {
		// Few records are gone or carried, and none is both, so one bit says neither.
		rare, carrier := s.Bool(r.gone || r.carrier != 0), NetworkID(0)
		if rare {
			carrier = NetworkID(s.Number(uint64(r.carrier), nil))
		}
		l.manner = manner{rare && carrier == 0, s.Bool(r.still), s.Bool(r.owned), s.Number(r.age, nil), s.Number(r.span, nil), carrier}
	}
	if r.id < l.next || r.id > maxCounter || max(l.age, l.span) > maxCounter || l.age == 0 && l.span > 0 || l.gone && (r.id == 0 || l.age > 0) {
		s.Fail()
	}
	r.manner, l.next = l.manner, r.id+1
	if r.gone && c.courses != nil {
		r.endedAgo = s.Number(r.endedAgo, &l.ends)
	}
	r.guessed = r.span > 0 && s.Bool(r.guessed)
	if r.age == 0 && r.id != 0 && !r.gone {
		index := s.Number(uint64(r.template), &l.templates)
		if r.template = int(index); index >= uint64(len(c.templates)) {
			s.Fail()
		}
		if r.owned && c.predictsSpawns {
			c.cause(&r.cause)
		}
	}
}

func (c *codec) cause(of *cause) {
	s := &c.stream
	if !s.Bool(of.inputs != 0) {
		return
	}
	of.inputs, of.ordinal = s.Number(of.inputs, nil), uint32(s.Number(uint64(of.ordinal), nil))
	if of.inputs > maxCounter {
		s.Fail()
	}
}

// origin returns the baseline of an entity that has none.
func (c *codec) origin(id NetworkID, template int, owned bool) state {
	switch {
	case id == 0:
		return nil
	case owned:
		return c.templates[template].state
	default:
		return c.templates[template].public
	}
}

// write codes to against base. guess has base's shape.
func (c *codec) write(base, guess, to state) {
	s := &c.stream
	same := s.Bool(c.sameShape(base, to))
	if !same {
		for at := 0; at < len(to); _, _, at = c.next(to, at) {
			s.Bool(true)
			s.Number(to[at], nil)
		}
		s.Bool(false)
	}
	c.lanes(base, guess, to, same)
}

// writeWhole writes a record that has no baseline but its template.
func (c *codec) writeWhole(l *listing, r *record) {
	c.head(l, r)
	if !r.gone {
		base := c.origin(r.id, r.template, r.owned)
		c.write(base, base, r.state)
	}
}

// read appends to dst the state that write coded.
func (c *codec) read(dst, base, guess state) state {
	s, start := &c.stream, len(dst)
	same := s.Bool(false)
	if same {
		dst = append(dst, base...)
	}
	for least := uint64(0); !same && s.Bool(false); {
		header := s.Number(0, nil)
		if header < least || header>>1 >= uint64(len(c.pieces)) {
			s.Fail()
			break
		}
		dst, least = append(append(dst, header), c.pieces[header>>1].defaults...), header&^1+2
	}
	c.lanes(base, guess, dst[start:], same)
	return dst
}

func (c *codec) lanes(base, guess, to state, same bool) {
	for at := 0; at < len(to); {
		p, lanes, end := c.next(to, at)
		switch {
		case len(lanes) == 0:
		case p.Class == classCourse:
			c.courses.code(&c.stream, c.lanesOf(base, p), lanes)
		case same:
			c.stream.Piece(p.Code, &p.model, base[at+1:end], guess[at+1:end], lanes)
		default:
			c.stream.Piece(p.Code, &p.model, c.lanesOf(base, p), c.lanesOf(guess, p), lanes)
		}
		at = end
	}
}

// appendGuess appends base with its quantized floats moved on as they moved from older,
// which has its shape and is span older. It is in integers, so both ends agree.
func (c *codec) appendGuess(dst, base, older state, age, span uint64) state {
	start, ratio := len(dst), int64(age<<8/span)
	dst = append(dst, base...)
	guess := dst[start:]
	for at := 0; at < len(base); {
		p := &c.pieces[base[at]>>1]
		for k, i := range p.smooth {
			i += at + 1
			guess[i] += uint64((delta.Signed(base[i]-older[i], p.smoothBits[k])*ratio + 128) >> 8)
		}
		at += p.words
	}
	return dst
}

// estimate returns roughly the bits that a record will take as its distance from base, and from guess.
func estimate(base, guess, to state) (fromBase, fromGuess int) {
	fromBase, fromGuess = 8, 8
	if len(base) != len(to) {
		for _, v := range to {
			if v != 0 {
				fromBase += bits.Len64(v) + 3
			}
		}
		return fromBase, fromBase
	}
	guess = guess[:len(to)]
	for i, v := range to {
		if v != base[i] {
			b, g := int64(v-base[i]), int64(v-guess[i])
			fromBase += bits.Len64(uint64(b^b>>63)) + 3
			fromGuess += bits.Len64(uint64(g^g>>63)) + 3
		}
	}
	return fromBase, fromGuess
}
