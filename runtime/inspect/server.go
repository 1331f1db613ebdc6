package inspect

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"

	"github.com/ecsgen/ecsgen/runtime/inspect/internal/view"
)

//go:embed page
var page embed.FS

// contentTypes does not ask package mime, which takes a wrong type for scripts from some Windows registries.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml",
}

// A source is a running game or a file.
type source interface {
	// status describes the source and its state at a place. A game takes a new copy for it.
	status(ctx context.Context, at place) (*status, error)
	// read lends f the state at a place.
	read(ctx context.Context, at place, f func(*view.World) error) error
	timing(ctx context.Context) (*timing, error)
	// control does what the parameter "do" names.
	control(ctx context.Context, request url.Values) error
}

// A place chooses among a file's states: a replay's keyframe, or a report's side.
type place struct {
	tick   uint64
	remote bool
}

// newID returns what tells a source from the one that a page saw before at the same address.
func newID() string { return rand.Text() }

// A status is what the page asks for first. Only one of Game and File is set.
type status struct {
	Source string        `json:"source"`
	World  *view.Summary `json:"world"`
	Game   *gameStatus   `json:"game"`
	File   *fileStatus   `json:"file"`
	// Fault says why there is no World.
	Fault string `json:"fault"`
}

// A refusal is an error with an HTTP status. Any other error is a bad request.
type refusal struct {
	error
	code int
}

func refuse(code int, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), code}
}

// serve routes by the query alone, so that the page works wherever it is mounted.
func (c config) serve(s source, w http.ResponseWriter, r *http.Request) {
	secure(w.Header())
	err := c.admit(r)
	if err == nil {
		err = route(s, w, r)
	}
	if err != nil {
		why := refusal{err, http.StatusBadRequest}
		errors.As(err, &why)
		http.Error(w, err.Error(), why.code)
	}
}

func route(s source, w http.ResponseWriter, r *http.Request) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return err
	}
	switch acts := query.Has("do"); {
	case acts && r.Method != http.MethodPost:
		w.Header().Set("Allow", "POST")
		return refuse(http.StatusMethodNotAllowed, "use POST to change anything")
	case acts:
		if err := s.control(r.Context(), query); err != nil {
			return err
		}
		w.WriteHeader(http.StatusNoContent)
		return nil
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		return refuse(http.StatusMethodNotAllowed, "use GET to read")
	case query.Has("get"):
		data, err := answer(r.Context(), s, query)
		if err != nil {
			return err
		}
		body, err := json.Marshal(data)
		if err != nil {
			return refusal{err, http.StatusInternalServerError}
		}
		send(w, "application/json", body)
		return nil
	}
	name := "index.html"
	if query.Has("file") {
		name = query.Get("file")
	}
	body, err := page.ReadFile("page/" + name)
	if err != nil {
		return refuse(http.StatusNotFound, "the page has no file %q", name)
	}
	send(w, contentTypes[path.Ext(name)], body)
	return nil
}

func send(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(body) // nobody is left to tell
}
