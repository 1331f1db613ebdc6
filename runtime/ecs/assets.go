package ecs

import (
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// Assets are templates and data that never change. They are no part of a
// snapshot: worlds share them, and peers compare their Hash.
type Assets store.Assets

// NewAssets checks templates and data against a schema. data holds, by qualified
// asset name, the wire bytes of its elements one after another. Package asset
// makes both from YAML.
func NewAssets(schema *desc.Schema, templates []*desc.Template, data map[string][]byte) (*Assets, error) {
	a, err := store.NewAssets(store.NewLayout(schema, nil), templates, data)
	return (*Assets)(a), err
}

// Hash is equal for equal assets on every platform, and 0 for none.
func (a *Assets) Hash() uint64 { return (*store.Assets)(a).Hash() }

// TemplateNames returns the qualified names of its templates, sorted.
func (a *Assets) TemplateNames() []string { return (*store.Assets)(a).TemplateNames() }

// Assets returns all the assets that the world was given. It is never nil.
func (w *World) Assets() *Assets { return (*Assets)(w.store().Assets()) }
