package ecs

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// An override is a fragment's index in the schema, one of these, and unless it is
// removed the fragment's wire bytes.
const (
	overrideRemoved = iota
	overrideOn
	overrideOff
)

// AppendOverrides appends how t differs from the template that it was copied from.
// With t's ID, that lets a world of the same schema and assets make it again: see
// [Template.ApplyOverrides]. A changed fragment may hold no NaN or infinity.
func (w *World) AppendOverrides(b []byte, t *Template) ([]byte, error) {
	base := (*Template)(w.store().Template(uint32(t.ID())))
	if base == nil {
		return b, fmt.Errorf("the world has no template %q: give it the assets that hold it", t.Name())
	}
	out := b
	var now, before []byte
	for _, r := range t.filled().Schema().Fragments {
		var has, had bool
		now, has = t.AppendWire(now[:0], r)
		before, had = base.AppendWire(before[:0], r)
		if has == had && t.On(r) == base.On(r) && bytes.Equal(now, before) {
			continue
		}
		how := uint8(overrideRemoved)
		if has {
			if err := r.Type.CheckFinite(now); err != nil {
				return b, fmt.Errorf("fragment %s: %w", r.Name, err)
			}
			if how = overrideOff; t.On(r) {
				how = overrideOn
			}
		}
		out = append(append(blit.AppendUint16(out, uint16(r.Index)), how), now...)
	}
	return out, nil
}

// ApplyOverrides makes the changes that [World.AppendOverrides] wrote. After an
// error, t may have some of them.
func (t *Template) ApplyOverrides(overrides []byte) error {
	fragments := t.filled().Schema().Fragments
	for r := blit.NewReader(overrides); r.Len() > 0; {
		index, how := int(r.Uint16()), r.Uint8()
		if r.Err() != nil || index >= len(fragments) || how > overrideOff {
			return errors.New("the overrides are damaged, or of another schema")
		}
		if how == overrideRemoved {
			t.Remove(fragments[index])
		} else if err := t.override(fragments[index], &r, how == overrideOn); err != nil {
			return fmt.Errorf("fragment %s: %w", fragments[index].Name, err)
		}
	}
	return nil
}

func (t *Template) override(fragment *desc.Record, r *blit.Reader, on bool) error {
	wire := fragment.Type.Next(r)
	if err := errors.Join(r.Err(), fragment.Type.CheckFinite(wire)); err != nil {
		return err
	}
	err := t.SetWire(fragment, wire)
	t.SetOn(fragment, on)
	return err
}
