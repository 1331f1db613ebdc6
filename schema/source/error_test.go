package source

import "testing"

func TestErrorsPrintInOrderWithoutRepeats(t *testing.T) {
	var errs Errors
	if errs.Err() != nil {
		t.Fatal("no faults must be a nil error")
	}
	for _, p := range []Pos{{"b", 1, 1}, {"a", 10, 2}, {"a", 9, 3}, {"a", 10, 2}, {"a", 10, 1}} {
		errs.Add(p, "%d%%", 5)
	}
	if got, want := errs.Err().Error(), "a:9:3: 5%\na:10:1: 5%\na:10:2: 5%\nb:1:1: 5%"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
