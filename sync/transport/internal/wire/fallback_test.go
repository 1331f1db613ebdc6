package wire

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// outcome is what comes of an attempt, and when.
type outcome struct {
	after time.Duration
	err   error
}

func TestAFallbackIsTriedAfterAFailureOrADelayButNotAfterARefusal(t *testing.T) {
	silence, broken, refusal := outcome{after: time.Hour}, errors.New("broken"), Refusal{errors.New("go away")}
	for name, c := range map[string]struct {
		first, second outcome
		tries         int
		want          string // the winner, or words of the error
		took          time.Duration
	}{
		"InTime":         {outcome{400 * ms, nil}, outcome{}, 1, "first", 400 * ms},
		"LateButAhead":   {outcome{550 * ms, nil}, outcome{100 * ms, nil}, 2, "first", 550 * ms},
		"Missing":        {outcome{0, broken}, outcome{100 * ms, nil}, 2, "second", 100 * ms},
		"Blocked":        {silence, outcome{100 * ms, nil}, 2, "second", 600 * ms},
		"Refused":        {outcome{100 * ms, refusal}, outcome{}, 1, "go away", 100 * ms},
		"RefusedLate":    {outcome{550 * ms, refusal}, outcome{100 * ms, nil}, 2, "go away", 550 * ms},
		"Full":           {outcome{100 * ms, ErrFull}, outcome{}, 1, "full", 100 * ms},
		"SecondIsDown":   {outcome{3 * time.Second, nil}, outcome{0, broken}, 2, "first", 3 * time.Second},
		"BothFail":       {outcome{0, broken}, outcome{0, refusal}, 2, "broken; and the fallback failed: go away", 0},
		"BlockedAndDown": {silence, outcome{0, broken}, 2, "no answer came over UDP, and the fallback failed: broken", idle},
	} {
		synctest.Test(t, func(t *testing.T) {
			tries, got := make(chan struct{}, 2), ""
			attempt := func(name string, o outcome) Opener {
				return func(ctx context.Context) (Conn, error) {
					tries <- struct{}{}
					select {
					case <-time.After(o.after):
						return Conn{Close: func() { got = name }}, o.err
					case <-ctx.Done():
						return Conn{}, ctx.Err()
					}
				}
			}
			ctx, cancel := context.WithTimeout(t.Context(), idle)
			defer cancel()
			start := time.Now()
			if conn, err := Fallback(attempt("first", c.first), attempt("second", c.second), 500*ms)(ctx); err != nil {
				got = err.Error()
			} else {
				conn.Close()
			}
			if took := time.Since(start); !strings.Contains(got, c.want) || took != c.took || len(tries) != c.tries {
				t.Errorf("%s: got %q after %v and %d tries", name, got, took, len(tries))
			}
		})
	}
}
