//go:build !js

package wire

import (
	"fmt"
	"io"
	"net/http"
	"strings"
)

// StatusError describes the response of a server that declined to connect. It is a
// [Refusal], unless the same request may get another status later.
func StatusError(response *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 200)) // the status is enough without it
	err := fmt.Errorf("the server answered %s: %s", response.Status, strings.TrimSpace(string(body)))
	if temporary(response.StatusCode) {
		return err
	}
	return Refusal{Err: err}
}

func temporary(status int) bool {
	switch status {
	case http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests:
		return true
	case http.StatusNotImplemented, http.StatusHTTPVersionNotSupported:
		return false
	}
	return status >= http.StatusInternalServerError
}
