package wire

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport/internal/wiretest"
)

// resolver returns wiretest.Resolver after one use in real time, since package net
// keeps state from its first look-up that virtual time must not own.
func resolver(t *testing.T, addresses ...string) *net.Resolver {
	r := wiretest.Resolver(addresses...)
	if _, err := r.LookupIPAddr(t.Context(), "game.test."); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEveryAddressIsTriedAndTheFirstToConnectIsKept(t *testing.T) {
	type outcome struct {
		after time.Duration
		err   error
	}
	names := resolver(t, "127.0.0.1", "127.0.0.2", "::1")
	wrongHost := Refusal{errors.New("wrong certificate")}
	dead, broken, refused := outcome{after: time.Hour}, outcome{0, io.ErrClosedPipe}, outcome{10 * ms, wrongHost}
	for name, test := range map[string]struct {
		outcomes [3]outcome // in the order of trying
		winner   int
		want     outcome
	}{
		"First":             {[3]outcome{{after: 10 * ms}}, 1, outcome{10 * ms, nil}},
		"AfterDeadOnes":     {[3]outcome{dead, dead}, 3, outcome{500 * ms, nil}},
		"AfterFailures":     {[3]outcome{broken, refused}, 3, outcome{10 * ms, nil}},
		"SlowFirst":         {[3]outcome{{after: time.Second}, dead, dead}, 1, outcome{time.Second, nil}},
		"AllDead":           {[3]outcome{broken, dead, dead}, 0, outcome{idle, context.DeadlineExceeded}},
		"RefusalIsToldSoon": {[3]outcome{dead, refused, dead}, 0, outcome{1510 * ms, wrongHost}},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), idle)
			defer cancel()
			var mu sync.Mutex
			var tried []string
			start := time.Now()
			winner, err := Race(ctx, names, "game.test.:7000", func(ctx context.Context, address string) (int, error) {
				mu.Lock()
				tried = append(tried, address)
				number := len(tried)
				mu.Unlock()
				select {
				case <-time.After(test.outcomes[number-1].after):
					return number, test.outcomes[number-1].err
				case <-ctx.Done():
					return 0, ctx.Err()
				}
			}, func(int) { t.Errorf("%s: a second connection was made", name) })
			if winner != test.winner || !errors.Is(err, test.want.err) || time.Since(start) != test.want.after {
				t.Errorf("%s: got %d, %v after %v, want %d, %v", name, winner, err, time.Since(start), test.winner, test.want)
			}
			if len(tried) == 3 && (!slices.Contains(tried[:2], "[::1]:7000") || tried[2] != "127.0.0.2:7000") {
				t.Errorf("%s: tried %v, want the families in turns", name, tried)
			}
		})
	}
}

func TestAConnectionThatComesSecondIsDiscarded(t *testing.T) {
	names := resolver(t, "127.0.0.1", "127.0.0.2")
	synctest.Test(t, func(t *testing.T) {
		var discarded []string
		winner, err := Race(t.Context(), names, "game.test.:1", func(_ context.Context, address string) (string, error) {
			time.Sleep(time.Second)
			return address, nil
		}, func(address string) { discarded = append(discarded, address) })
		if got := winner + " " + strings.Join(discarded, " "); err != nil || got != "127.0.0.1:1 127.0.0.2:1" {
			t.Errorf("kept and discarded %s; %v", got, err)
		}
	})
}

func TestALookUpThatIsNotAnsweredTimesOut(t *testing.T) {
	silent := &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		<-t.Context().Done()
		return nil, net.ErrClosed
	}}
	client := wiretest.Keep[*Endpoint](t)(Dial(minIdle, func(ctx context.Context) (Conn, error) {
		return Race[Conn](ctx, silent, "game.test.:1", nil, nil)
	}), nil)
	wiretest.AwaitEnd(t, client, "looking up game.test. timed out", true)
}
