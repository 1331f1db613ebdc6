package server_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/sync/server"
	"github.com/ecsgen/ecsgen/sync/server/reason"
	"github.com/ecsgen/ecsgen/sync/session"
)

// A sidecar answers as Agones's sdk.swagger.json describes. It fails each kind of call twice
// at first: by hanging up, as one that is starting, and then with a status.
type sidecar struct {
	url string

	mu          sync.Mutex
	state       string
	annotations map[string]string
	tries       map[string]int
	// answered has the calls that succeeded, in order.
	answered []string
}

func newSidecar(t *testing.T) *sidecar {
	a := &sidecar{state: "Scheduled", annotations: map[string]string{}, tries: map[string]int{}}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a.mu.Lock()
		defer a.mu.Unlock()
		call, body := r.Method+" "+r.URL.Path, must(io.ReadAll(r.Body))
		switch a.tries[call]++; a.tries[call] {
		case 1:
			panic(http.ErrAbortHandler)
		case 2:
			http.Error(w, `{"code":14,"message":"connection error","details":[]}`, http.StatusServiceUnavailable)
			return
		}
		if r.Method == http.MethodPost && string(body) != "{}" || r.Header.Get("Content-Type") != "application/json" {
			t.Errorf("%s came with %q and %v", call, body, r.Header)
		}
		a.answered = append(a.answered, call)
		fmt.Fprint(w, a.answer(t, call, body))
	}))
	t.Cleanup(web.Close)
	a.url = web.URL
	return a
}

func (a *sidecar) answer(t *testing.T, call string, body []byte) string {
	switch call {
	case "POST /health":
	case "POST /ready":
		a.state = "Ready"
	case "POST /allocate":
		a.state = "Allocated"
	case "POST /shutdown":
		a.state = "Shutdown"
	case "PUT /metadata/annotation":
		var pair map[string]string
		if err := json.Unmarshal(body, &pair); err != nil {
			t.Error(err)
		}
		a.annotations["agones.dev/sdk-"+pair["key"]] = pair["value"]
	case "GET /gameserver":
		return fmt.Sprintf(`{"object_meta":{"name":"arena-x7","generation":"2","deletion_timestamp":"0","labels":{"mode":"duel"},"annotations":%s},
			"spec":{"health":{"period_seconds":5}},"status":{"state":%q,"address":"127.0.0.1","ports":[{"name":"game-udp","port":7614}],"players":null}}`,
			must(json.Marshal(a.annotations)), a.state)
	default:
		t.Errorf("Agones has no %s", call)
	}
	return "{}"
}

func (a *sidecar) set(state string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.state = state
}

func (a *sidecar) calls() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return strings.Join(a.answered, ", ")
}

func (a *sidecar) got(call string) func() bool {
	return func() bool { return strings.Contains(a.calls(), call) }
}

func TestAServerOfAFleetPlaysOnceAllocatedAndShutsDownWhenIdle(t *testing.T) {
	t.Parallel()
	a := newSidecar(t)
	var metadata atomic.Value
	s := start(t, server.Config{Agones: a.url, IdleLimit: 100 * time.Millisecond, Open: hosting(seating(1), func(m *server.Match, _ *server.Game) {
		labels, annotations := m.Metadata()
		metadata.Store(labels["mode"] + " " + annotations["agones.dev/sdk-fingerprint"])
	})})
	s.until("health", a.got("POST /health"))
	s.until("ready", a.got("POST /ready"))
	s.expectRefusal(session.Config{}, reason.Unallocated)

	early := s.join(session.Config{})
	s.until("its hello", func() bool { return early.Stats().BytesSent > 0 })
	a.set("Allocated")
	s.until("play", early.playing)
	if metadata.Load() != "duel "+s.Fingerprint() {
		t.Error(metadata.Load())
	}
	s.leave(early)
	s.until("the stop", s.hasStopped)
	check(t, s.err)
	if calls := a.calls(); strings.Count(calls, "/health") < 2 || strings.Count(calls, "/ready") != 1 || strings.Contains(calls, "/allocate") ||
		strings.Index(calls, "/annotation") > strings.Index(calls, "/ready") || !strings.Contains(calls, "POST /shutdown") {
		t.Error(calls)
	}
}

func TestAServerMayAllocateItselfAndDrainsWhenAgonesSaysSo(t *testing.T) {
	t.Parallel()
	a := newSidecar(t)
	s := start(t, server.Config{Agones: a.url, SelfAllocate: true, Drain: -1})
	c := s.play(session.Config{})
	s.until("the allocation", a.got("POST /allocate"))
	a.set("Shutdown")
	s.until("the stop", s.hasStopped)
	if c.State() != session.Ended || c.err != nil || s.err != nil {
		t.Errorf("the client is %v with %v, and Run gave %v", c.State(), c.err, s.err)
	}
}

func TestASidecarThatRejectsTheServerIsAnError(t *testing.T) {
	t.Parallel()
	web := httptest.NewServer(http.NotFoundHandler())
	defer web.Close()
	s := start(t, server.Config{Agones: web.URL})
	s.until("the stop", s.hasStopped)
	if s.err == nil || !strings.Contains(s.err.Error(), "PUT /metadata/annotation to Agones: the sidecar rejected the call with 404") {
		t.Error(s.err)
	}
}

func TestAgonesFromEnvironment(t *testing.T) {
	for port, want := range map[string]string{"": "", "9358": "http://localhost:9358"} {
		t.Setenv("AGONES_SDK_HTTP_PORT", port)
		if got := server.AgonesFromEnvironment(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
