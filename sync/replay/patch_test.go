package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/runtime/support"
	"github.com/ecsgen/ecsgen/sync/replay"
)

// shop builds a game of one system without generated code. Its singleton has the given fields.
func shop(t *testing.T, fields string, costs []byte, run func(ecs.Dynamic)) *ecs.Schedule {
	schema, err := desc.DecodeSchema(fmt.Appendf(nil, `{"version":1,"modules":[{"name":"shop",
"structs":[{"name":"shop.Till","fields":[%s]}],
"singletons":[{"name":"shop.Tills","fields":[{"name":"All","type":"shop.Till","count":1}]}],
"assets":[{"name":"shop.Costs","type":"uint8"}],
"systems":[{"name":"shop.Sell","phase":"Update"}]}]}`, fields))
	check(t, err)
	assets, err := ecs.NewAssets(schema, nil, map[string][]byte{"shop.Costs": costs})
	check(t, err)
	w := ecs.NewWorld(schema, ecs.WithAssets(assets))
	return support.NewSchedule(w, []support.Runner{support.Go("shop.Sell", func(*ecs.System) { run(w.Dynamic()) }, nil)})
}

// selling adds amounts to the till's fields.
func selling(t *testing.T, amounts ...byte) func(ecs.Dynamic) {
	return func(d ecs.Dynamic) {
		till := d.AppendValue(nil, "shop.Tills", 0)
		for i := range till {
			till[i] += amounts[i]
		}
		check(t, d.SetValue("shop.Tills", 0, till))
	}
}

const cash = `{"name":"Cash","type":"uint8"}`

func recordShop(t *testing.T) *record.Replay {
	var file bytes.Buffer
	recorder, err := replay.NewRecorder(&file, shop(t, cash, []byte{1}, selling(t, 1)), record.Config{KeyframeInterval: 10})
	for range 25 {
		check(t, errors.Join(err, recorder.StepFrame(&ecs.Frame{})))
	}
	return open(t, file.Bytes())
}

func TestANewFieldIsNoDriftAndKeepsItsValue(t *testing.T) {
	const fields = `{"name":"Sales","type":"uint8"},{"name":"Money","was":["Cash"],"type":"uint8"}`
	for price, want := range map[byte]string{1: "[25 25] 0", 2: "[5 30] 2"} {
		schedule := shop(t, fields, []byte{1}, selling(t, 1, price))
		p, err := replay.NewPlayer(recordShop(t), schedule, "")
		for check(t, err); !p.Ended(); {
			check(t, p.Step())
		}
		if got := fmt.Sprintf("%d %d", schedule.World().Dynamic().AppendValue(nil, "shop.Tills", 0), len(p.Drifts())); got != want {
			t.Errorf("at a price of %d the till and the drifts are %s, want %s", price, got, want)
		}
		for _, d := range p.Drifts() {
			if e := d.Differences.Entries; len(e) != 1 || e[0].Path != ".All[0].Money" {
				t.Errorf("a drift names %v", d.Differences)
			}
		}
	}
}

func TestAnAssetThatIsTooShortForThisBuildIsAnError(t *testing.T) {
	schedule := shop(t, cash, []byte{1, 2}, func(d ecs.Dynamic) { d.AppendValue(nil, "shop.Costs", 1) })
	own := schedule.World().Assets()
	p, err := replay.NewPlayer(recordShop(t), schedule, "2")
	check(t, err)
	if err := p.Step(); !errors.Is(err, replay.ErrShortAssets) || !strings.Contains(err.Error(), "(shop.Costs)") || schedule.World().Assets() != own {
		t.Errorf("got %v", err)
	}
	check(t, p.Seek(10))

	p, err = replay.NewPlayer(recordShop(t), shop(t, cash, []byte{7}, func(ecs.Dynamic) { panic("a bug") }), "2")
	check(t, err)
	defer func() {
		if cause := recover(); cause != "a bug" {
			t.Errorf("a game's own panic became %v", cause)
		}
	}()
	t.Error(p.Step())
}
