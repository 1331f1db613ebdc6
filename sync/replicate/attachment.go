package replicate

import (
	"slices"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// An attachment keeps a replica with its carrier: the nearest entity above it that the player owns, and
// so shows ahead of the rest. The host names the carrier, and the offset comes from the two Transforms
// that it sent for the same tick, so neither Parent nor LocalTransform needs a mark.
type attachment struct {
	// carrier is 0 until there is an offset, which serves again when the carrier's samples give none.
	carrier NetworkID
	offset  offset
	// placed is the placer's last round that dealt with the replica.
	placed uint64
}

// A placer is what a client needs to place attachments. It stays zero in a world without core or prediction.
type placer struct {
	core             *core.World
	transform, local *desc.Record
	round            uint64
}

// An offset is a place and a rotation relative to a Transform, and that one's scale at the time.
type offset struct {
	position, scale detmath.Vec3
	rotation        detmath.Quat
}

func offsetBetween(from, to core.Transform) offset {
	back := from.Rotation.Normalize().Conjugate()
	return offset{back.Rotate(to.Position.Sub(from.Position)), from.Scale, back.Mul(to.Rotation)}
}

func (o offset) lerp(to offset, part float32) offset {
	return offset{o.position.Lerp(to.position, part), o.scale.Lerp(to.scale, part), o.rotation.Slerp(to.rotation, part)}
}

// from returns t moved by o, which grows as t's scale has.
func (o offset) from(t core.Transform) (detmath.Vec3, detmath.Quat) {
	growth := detmath.Vec3{X: t.Scale.X / o.scale.X, Y: t.Scale.Y / o.scale.Y, Z: t.Scale.Z / o.scale.Z}
	if growth.IsFinite() {
		o.position = o.position.Mul(growth)
	}
	turn := t.Rotation.Normalize()
	return t.Position.Add(turn.Rotate(o.position)), turn.Mul(o.rotation)
}

// placeAttached moves what is attached to the player's entities to where those are shown.
func (c *client) placeAttached() {
	if c.prediction.placer.core == nil {
		s := c.world.Schema()
		if len(s.Replication.Predict) == 0 || c.isViewer() || s.Fragment("core.LocalTransform") == nil {
			return
		}
		c.prediction.placer = placer{core: core.Bind(c.world), transform: s.Fragment("core.Transform"), local: s.Fragment("core.LocalTransform")}
	}
	c.prediction.placer.round++
	for _, r := range c.mirror.awake {
		c.placeOnCarrier(r)
	}
}

func (c *client) placeOnCarrier(r *replica) {
	if r.attachment.placed == c.prediction.placer.round || r.entity.IsZero() {
		return
	}
	r.attachment.placed = c.prediction.placer.round
	i := len(r.samples) - 1
	if !r.predicted {
		i = r.reached(c.playback.time)
	}
	if i < 0 || r.samples[i].carrier == 0 {
		r.attachment.carrier = 0
		return
	}
	carrier := c.replica(r.samples[i].carrier)
	if carrier == nil || carrier.entity.IsZero() {
		return
	}
	c.placeOnCarrier(carrier)
	w := c.prediction.placer.core
	base, carrierHas := w.Transform(carrier.entity)
	own, has := w.Transform(r.entity)
	if !has || !carrierHas || !c.findOffset(r, i, carrier, base, own) {
		return
	}
	own.Position, own.Rotation = r.attachment.offset.from(base)
	if local, ok := w.LocalTransform(r.entity); ok && r.predicted { // predicted systems may have moved it on its parent
		ahead := core.Transform(local)
		confirmed := c.transformIn(r.newest().state, c.prediction.placer.local, ahead)
		own.Position, own.Rotation = offsetBetween(confirmed, ahead).from(own)
	}
	c.putTransform(r.drawer(), own)
}

// findOffset sets r's offset for the shown time from its sample i and the next, and reports whether it has one.
// base and own are the Transforms in the world.
func (c *client) findOffset(r *replica, i int, carrier *replica, base, own core.Transform) bool {
	record := c.prediction.placer.transform
	at := func(k int) (offset, bool) {
		if k == len(r.samples) || r.samples[k].carrier != carrier.id {
			return offset{}, false
		}
		partner := carrier.sampleBeside(&r.samples[k], k == len(r.samples)-1)
		if partner == nil {
			return offset{}, false
		}
		stamp := r.samples[k].stamp
		from := c.transformIn(c.stateOf(partner, stamp), record, base)
		return offsetBetween(from, c.transformIn(c.stateOf(&r.samples[k], stamp), record, own)), true
	}
	now, hasNow := at(i)
	next, hasNext := at(i + 1)
	switch {
	case hasNow && hasNext:
		end := float64(r.samples[i+1].stamp)
		span := end - float64(r.samples[i].stamp)
		if r.samples[i].still { // it began to move in the last update before the next
			span = min(span, float64(c.interval))
		}
		now = now.lerp(next, float32(max(1+(c.playback.time-end)/span, 0)))
	case hasNext:
		now = next
	case !hasNow:
		return r.attachment.carrier == carrier.id
	}
	r.attachment.carrier, r.attachment.offset = carrier.id, now
	return true
}

// sampleBeside returns the sample of r that held when the host took another's sample s, or nil if that was lost.
func (r *replica) sampleBeside(s *sample, isNewest bool) *sample {
	if last := r.newest(); isNewest && s.atRest() && last.atRest() && !last.gone { // both are at rest
		return last
	}
	for k := range slices.Backward(r.samples) {
		if own := &r.samples[k]; own.stamp <= s.stamp {
			if own.gone || own.stamp < s.stamp && !own.still {
				return nil
			}
			return own
		}
	}
	return nil
}

// transformIn returns t with the fields that s has of a Transform or LocalTransform.
func (c *client) transformIn(s state, record *desc.Record, t core.Transform) core.Transform {
	k := c.codec
	c.mirror.restored = t.AppendBlit(c.mirror.restored[:0])
	for at := 0; at < len(s); {
		p, lanes, end := k.next(s, at)
		if p.Record == record {
			c.mirror.restored, k.wire = p.Restore(k.wire[:0], c.mirror.restored, lanes), c.mirror.restored
		}
		at = end
	}
	reader := blit.NewReader(c.mirror.restored)
	t.ReadBlit(&reader)
	return t
}

// putTransform writes the marked fields of t, until the replica is next shown.
func (c *client) putTransform(r *replica, t core.Transform) {
	k := c.codec
	for at := 0; at < len(r.shown); {
		p, _, end := k.next(r.shown, at)
		if p.Record == c.prediction.placer.transform {
			k.wire = t.AppendBlit(k.wire[:0])
			c.mirror.local, _ = p.appendTo(c.mirror.local[:0], k.wire, true)
			c.put(r, p, c.mirror.local[1:], true)
			copy(r.shown[at:end], c.mirror.local)
		}
		at = end
	}
}
