package replicate

import (
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

func TestALaneHoldsNoNumberInAGapOfItsEnum(t *testing.T) {
	values := []desc.EnumValue{{Name: "A"}, {Name: "B", Number: 3}}
	s, err := desc.Link(&desc.Module{
		Name: "g", Enums: []*desc.Enum{{Name: "g.E", Values: values}}, Flags: []*desc.Enum{{Name: "g.F", Values: values}},
		Fragments:   []*desc.Record{{Name: "g.R", Fields: []*desc.Field{{Name: "E", TypeName: "g.E"}, {Name: "F", TypeName: "g.F"}}}},
		Replication: &desc.Replication{Marks: []*desc.Mark{{Record: "g.R"}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	lanes := s.Replication.Pieces[0].Lanes
	for v := range uint64(16) {
		if enum, flags := holds(&lanes[0], v), holds(&lanes[1], v); enum != (v == 0 || v == 3) || flags != (v&6 == 0) {
			t.Errorf("%d: the enum holds it: %t, and the flags: %t", v, enum, flags)
		}
	}
}
