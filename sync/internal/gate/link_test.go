package gate

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

func TestReliableMessagesOfAnySizeArriveWholeInOrderAndWithinTheRate(t *testing.T) {
	r, random := newRoom(t, session.Limits{BytesPerSecond: 64 << 10, MessageBytes: minMessageBytes}), rand.NewChaCha8([32]byte{})
	client := r.join()
	var sent [][]byte
	for _, size := range []int{1, clientPiece, clientPiece + 1, 100 << 10, 2, 2 * clientPiece, hostPiece + 1, 3} {
		message := make([]byte, size)
		_, _ = random.Read(message)
		message[0], sent = FirstKind, append(sent, message)
		if client.Send(transport.Reliable, message) != nil || r.host.Send(1, transport.Reliable, message) != nil {
			t.Fatalf("%d bytes were not taken", size)
		}
	}
	got := map[poller][][]byte{}
	for range 600 {
		r.now = r.now.Add(time.Second / 60)
		for _, end := range []poller{r.host, client} {
			for e, ok := end.Poll(r.now); ok; e, ok = end.Poll(r.now) {
				got[end] = append(got[end], bytes.Clone(e.Payload))
			}
		}
	}
	for _, end := range []poller{r.host, client} {
		if len(got[end]) != len(sent) || !bytes.Equal(bytes.Join(got[end], []byte("|")), bytes.Join(sent, []byte("|"))) {
			t.Errorf("%T got %d messages, or other ones", end, len(got[end]))
		}
	}
	if err := client.Send(transport.Reliable, bytes.Repeat([]byte{FirstKind}, config.Longest+1)); err != nil {
		t.Fatal(err)
	}
	r.wait(20*time.Second, client, r.host)
	r.want(client, Left, "pieces of a message of more than")
}

func TestAJumpOfEitherClockDropsNobody(t *testing.T) {
	r := newRoom(t, session.Limits{})
	client := r.join()
	r.now = r.now.Add(8 * time.Hour)
	for _, end := range []poller{r.host, client, r.host} {
		r.pump(end)
	}
	r.wait(time.Minute, r.host, client)
	r.want(client, Joined, "")
	r.want(r.host, Joined, "")
}
