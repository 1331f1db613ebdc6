// Package agones calls the REST API of an Agones sidecar, which Agones defines in sdks/swagger/sdk.swagger.json.
package agones

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

// The states of a GameServer that a server acts on.
const (
	Ready     = "Ready"
	Allocated = "Allocated"
	Shutdown  = "Shutdown"
)

// A GameServer is the part of that resource which a server reads.
type GameServer struct {
	Meta struct {
		Name        string            `json:"name"`
		Labels      map[string]string `json:"labels"`
		Annotations map[string]string `json:"annotations"`
	} `json:"object_meta"`
	Status struct {
		State string `json:"state"`
	} `json:"status"`
}

// A Sidecar is a client whose calls try again until their context ends, since a sidecar may start after
// the game's container, or restart. They stop at an answer that blames the request.
type Sidecar struct {
	base   *url.URL
	client *http.Client
}

// New returns the sidecar at a URL such as http://localhost:9358.
func New(address string) (*Sidecar, error) {
	base, err := url.Parse(address)
	if err != nil || base.Scheme != "http" || base.Host == "" {
		return nil, fmt.Errorf("%q is not a URL such as http://localhost:9358", address)
	}
	return &Sidecar{base, &http.Client{
		Transport:     new(http.Transport), // without the environment's proxy
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       2 * time.Second,
	}}, nil
}

// Close frees the connections.
func (s *Sidecar) Close() { s.client.CloseIdleConnections() }

// Post makes one of the calls that have no arguments: ready, health, allocate or shutdown.
func (s *Sidecar) Post(ctx context.Context, call string) error {
	return s.call(ctx, http.MethodPost, call, []byte("{}"), new(struct{}))
}

// Annotate sets the GameServer's annotation agones.dev/sdk-KEY.
func (s *Sidecar) Annotate(ctx context.Context, key, value string) error {
	body, err := json.Marshal(map[string]string{"key": key, "value": value})
	if err != nil {
		return err
	}
	return s.call(ctx, http.MethodPut, "metadata/annotation", body, new(struct{}))
}

// GameServer returns the resource as the sidecar last saw it.
func (s *Sidecar) GameServer(ctx context.Context) (*GameServer, error) {
	g := new(GameServer)
	return g, s.call(ctx, http.MethodGet, "gameserver", nil, g)
}

var errRejected = errors.New("the sidecar rejected the call")

func (s *Sidecar) call(ctx context.Context, method, path string, body []byte, answer any) error {
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		err := s.try(ctx, method, path, body, answer)
		if err == nil {
			return nil
		}
		if !errors.Is(err, errRejected) {
			select {
			case <-time.After(pause):
				continue
			case <-ctx.Done():
			}
		}
		return fmt.Errorf("%s /%s to Agones: %w", method, path, err)
	}
}

func (s *Sidecar) try(ctx context.Context, method, path string, body []byte, answer any) error {
	request, err := http.NewRequestWithContext(ctx, method, s.base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, 4<<20))
	switch status := response.StatusCode; {
	case err != nil:
		return err
	case status == http.StatusOK:
		return json.Unmarshal(text, answer)
	case status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout:
		return fmt.Errorf("%s: %.200s", response.Status, text)
	default:
		return fmt.Errorf("%w with %s: %.200s", errRejected, response.Status, text)
	}
}
