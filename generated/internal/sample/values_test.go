package sample

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestFixedValuesBlitAsEncodingBinaryDoes(t *testing.T) {
	for _, v := range []interface{ AppendBlit([]byte) []byte }{
		Waypoint{1, detmath.Vec2{X: 2, Y: -3}, 0.1}, Health{-5, TeamBlue, true}, Target{ecs.EntityFromBits(7<<32 | 9), 2}, Input{Held: ButtonsFire},
	} {
		want, err := binary.Append(nil, binary.LittleEndian, v)
		if got := v.AppendBlit(nil); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%T: got %x, want %x, %v", v, got, want, err)
		}
	}
}

func TestListsBlitWithALengthAndNoTail(t *testing.T) {
	var o, back Orders
	o.Queue.Assign(-2, 3)
	want := slices.Concat(make([]byte, 17), []byte{2, 0, 0xfe, 0xff, 3, 0}, make([]byte, 3))
	if got := o.AppendBlit(nil); !bytes.Equal(got, want) {
		t.Fatalf("got %x, want %x", got, want)
	}
	back.Queue.Assign(1, 1, 1, 1)
	if err := back.UnmarshalBinary(want); err != nil || back != o {
		t.Errorf("read back %v, %v", back, err)
	}
	want[17] = 5
	if err := back.UnmarshalBinary(want); !errors.Is(err, blit.ErrInvalid) || back != o {
		t.Errorf("an overlong list gave %v, %v", back, err)
	}
}

func TestUnmarshalRefusesWhatTheSchemaDoesNotDeclare(t *testing.T) {
	label := append(Route{}.AppendBlit(nil)[:9], 1, 0, 0xff)
	for name, err := range map[string]error{
		"enum":           new(Health).UnmarshalBinary([]byte{0, 0, 0, 0, 3, 0}),
		"bool":           new(Health).UnmarshalBinary([]byte{0, 0, 0, 0, 0, 2}),
		"enum in a list": new(Rules).UnmarshalBinary([]byte{0, 0, 0, 0, 0, 2, 0, 1, 3}),
		"flag":           new(Input).UnmarshalBinary(append(make([]byte, 8), 4)),
		"UTF-8":          new(Route).UnmarshalBinary(label),
		"short":          new(Health).UnmarshalBinary(make([]byte, 5)),
		"trailing":       new(Health).UnmarshalBinary(make([]byte, 7)),
	} {
		if err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestFragmentsAreReadInTurnWithoutAllocating(t *testing.T) {
	var wire []byte
	allocations := alloctest.Steady(func() {
		wire = Position{1, -2}.AppendBlit(DefaultHealth().AppendBlit(DefaultRoute().AppendBlit(wire[:0])))
		route, health, position, r := Route{}, Health{}, Position{}, blit.NewReader(wire)
		route.ReadBlit(&r)
		health.ReadBlit(&r)
		position.ReadBlit(&r)
		if r.Finish() != nil || route != DefaultRoute() || health != DefaultHealth() || position != (Position{1, -2}) {
			t.Fatal("other values were read than were written")
		}
		position.ReadBlit(&r)
		if !errors.Is(r.Err(), blit.ErrShort) {
			t.Fatal("a value was read past the end")
		}
	})
	if allocations != 0 {
		t.Errorf("%d allocations", allocations)
	}
}

func TestFullIsReportedAndNothingIsCut(t *testing.T) {
	var q, same OrdersQueue
	if !q.Assign(1, 2, 4) || !q.Insert(2, 3) || q.Append(5) || q.Insert(0, 0) || q.Assign(1, 2, 3, 4, 5) || !slices.Equal(q.Slice(), []int16{1, 2, 3, 4}) {
		t.Errorf("the list is %v", q.Slice())
	}
	q.Delete(0)
	q.Truncate(2)
	if same.Assign(2, 3); q != same {
		t.Errorf("%v != %v", q, same)
	}
	label := DefaultRoute().Label
	if label.Set("éééé") || label.Set("\xff") || label.String() != "été" || !label.Set("ééé") {
		t.Errorf("the label is %q", label)
	}
}

func TestEnumsAndFlagsPrintTheirNames(t *testing.T) {
	got := fmt.Sprint(TeamBlue, Team(7), ButtonsJump|ButtonsFire, Buttons(0), ButtonsFire|8)
	if want := "Blue Team(7) Jump|Fire 0 Fire|0x8"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestViewsReachTheWorldInPlace(t *testing.T) {
	w := NewWorld()
	e := w.Spawn(VeteranTemplate)
	for r := range w.Planners().Rows() {
		r.RouteAmmo()[1], r.OrdersSlots()[2] = 9, 8
		r.OrdersQueue().Append(7)
	}
	for c := range w.Planners().Chunks() {
		c.Route()[0].Loop, c.Orders().NextAtY()[0] = true, 6
	}
	route, _ := w.Route(e)
	orders, _ := w.Orders(e)
	if route.Ammo != [3]uint16{5, 9, 5} || !route.Loop || orders.Slots[2] != 8 || orders.Queue.At(0) != 7 || orders.Next.At.Y != 6 {
		t.Errorf("got %v and %v", route, orders)
	}
}

func methods[T any]() (names []string) {
	for m := range reflect.TypeFor[T]().Methods() {
		if _, common := reflect.TypeFor[*ecs.System]().MethodByName(m.Name); !common {
			names = append(names, m.Name)
		}
	}
	return names
}

func TestTypesOfferOnlyWhatIsDeclared(t *testing.T) {
	for want, got := range map[string][]string{
		"[Chunks EmitDied RemovedHealth Rows]":                                                                     methods[WatchSystem](),
		"[Chunks DiedEvents RemovedShield Rows]":                                                                   methods[GreetSystem](),
		"[Entity Health HealthCurrent HealthMortal HealthSide]":                                                    methods[WatchRow](),
		"[Entity Position PositionX PositionY SetPosition SetPositionX SetPositionY Velocity VelocityX VelocityY]": methods[MoversRow](),
	} {
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
