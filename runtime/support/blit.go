package support

import (
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// The serializers of fragments and singletons follow the descriptor, because generated
// code for them is slow to compile and a world never calls it. A record's number
// counts the module's fragments and then its singletons. Inlining these methods would
// only give the compiler more work.

// AppendBlit appends a record's wire bytes.
//
//go:noinline
func (m *Module) AppendBlit(b []byte, record int, value unsafe.Pointer) []byte {
	return m.serializer(record).Append(b, value)
}

// ReadBlit reads a record. A fault goes to r, and leaves the value unchanged.
//
//go:noinline
func (m *Module) ReadBlit(r *blit.Reader, record int, value unsafe.Pointer) {
	s := m.serializer(record)
	wire := s.Take(r)
	if r.Err() == nil {
		s.Decode(value, wire)
	}
}

// Unmarshal reads exactly one record. On error the value is unchanged.
//
//go:noinline
func (m *Module) Unmarshal(data []byte, record int, value unsafe.Pointer) error {
	s, r := m.serializer(record), blit.NewReader(data)
	wire := s.Take(&r)
	err := Finish(&r, s.Name())
	if err == nil {
		s.Decode(value, wire)
	}
	return err
}

func (m *Module) serializer(record int) store.Serializer {
	if m.serializers.Load() == nil {
		m.layout()
	}
	return (*m.serializers.Load())[record]
}

// makeSerializers serves the imports too, so that none has to be decoded in the middle of a match.
func (m *Module) makeSerializers(schema *desc.Schema) {
	if m.serializers.Load() != nil {
		return
	}
	for _, imported := range m.imports {
		imported.makeSerializers(schema)
	}
	own := schema.Module(m.name)
	all := store.Serializers(slices.Concat(own.Fragments, own.Singletons))
	m.serializers.Store(&all)
}
