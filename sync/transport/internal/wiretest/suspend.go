package wiretest

import (
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
)

// Suspend checks that a host and its client outlive a stop of their process for three
// idle timeouts. It runs the calling test again, in a process of its own.
func Suspend(t *testing.T, connect func(idle time.Duration) (host, client transport.Transport)) {
	if runtime.GOOS == "windows" {
		t.Skip("needs SIGSTOP")
	}
	if os.Getenv("ECSGEN_TEST_SUSPEND") == "" {
		t.Parallel()
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "ECSGEN_TEST_SUSPEND=1")
		if out, err := child.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
		return
	}
	host, client := connect(time.Second)
	peer := Await(t, host, transport.Connected).Peer
	Await(t, client, transport.Connected)
	if err := exec.CommandContext(t.Context(), "sh", "-c", "kill -STOP $PPID; sleep 3; kill -CONT $PPID; sleep 0.3").Run(); err != nil {
		t.Fatal(err)
	}
	host.Disconnect(peer, "still here")
	AwaitEnd(t, client, "still here", false)
}
