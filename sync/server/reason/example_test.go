package reason_test

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ecsgen/ecsgen/sync/server/reason"
)

func Example() {
	err := errors.New("session: could not join: the server is shutting down") // from a client's Update
	if strings.Contains(err.Error(), reason.Stopping) {
		fmt.Println("This server is closing. Pick another.")
	}
	// Output: This server is closing. Pick another.
}
