package gate

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/sync/internal/model"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

func (r *room) joinWith(own session.Config) *Client {
	c := Config{Config: own, Protocol: config.Protocol}
	c.GameVersion = config.GameVersion
	client := r.client(syncdata.NewWorld().World, c)
	r.pump(r.host, client)
	return client
}

func TestTheHookAdmitsOrRefusesEachJoin(t *testing.T) {
	r := newRoom(t, session.Limits{})
	var asked []session.Request
	r.host.config.Spectators = 1
	r.host.config.Admit = func(request session.Request) error {
		model.AssignTo(&request, nil)
		if asked = append(asked, request); request.Credentials != "sesame" {
			return errors.New("wrong password")
		}
		return nil
	}
	r.want(r.join(), Refused, "wrong password")
	player := r.joinWith(session.Config{Credentials: "sesame"})
	r.want(r.joinWith(session.Config{Token: player.Token()}), Refused, "wrong password")
	r.pump(player)
	r.want(player, Joined, "")
	watcher := r.joinWith(session.Config{Credentials: "sesame", Spectate: true})
	r.want(r.joinWith(session.Config{Credentials: "sesame", Spectate: true}), Refused, "no room for a spectator")
	want := []session.Request{
		{Peer: 1, Seat: 1},
		{Peer: 2, Seat: 1, Credentials: "sesame"},
		{Peer: 3, Seat: 1, Reclaimed: true},
		{Peer: 4, Seat: session.NoSeat, Spectate: true, Credentials: "sesame"},
	}
	if !slices.Equal(asked, want) || r.host.Taken() != 3 || r.last[watcher].Seat != session.NoSeat || watcher.Token() != (session.Token{}) {
		t.Errorf("asked %v; seats %b", asked, r.host.Taken())
	}
}

func TestAStoredTokenTakesItsSeatFromTheOldConnection(t *testing.T) {
	r := newRoom(t, session.Limits{})
	first, old := r.join(), r.join()
	text, _ := old.Token().MarshalText()
	var token session.Token
	if err := token.UnmarshalText(text); err != nil || token == first.Token() || token.UnmarshalText(text[2:]) == nil {
		t.Fatalf("%s: %v", text, err)
	}
	r.want(r.joinWith(session.Config{Token: session.Token{1}}), Refused, "reclaims no seat")
	r.seen = nil
	back := r.joinWith(session.Config{Token: token})
	r.pump(old)
	r.want(old, Left, "reclaimed the seat")
	if e := r.seen; len(e) != 2 || e[0].Kind != Left || !e[0].Lost || !e[1].Reclaimed || r.last[back].Seat != 2 || back.Token() != token {
		t.Errorf("the host saw %+v", e)
	}
	back.Leave("done")
	r.pump(r.host)
	r.want(r.joinWith(session.Config{Token: token}), Refused, "reclaims no seat")
}

func TestASilentPlayersSeatIsKeptUntilItExpires(t *testing.T) {
	r := newRoom(t, session.Limits{Idle: time.Second, Reconnect: time.Minute})
	returner, goner := r.join(), r.join()
	r.now = r.now.Add(time.Second)
	r.pump(r.host, returner)
	r.want(r.join(), Refused, "every seat is taken")
	if back := r.joinWith(session.Config{Token: returner.Token()}); !r.last[returner].Lost || !r.last[back].Reclaimed {
		t.Fatalf("%+v, then %+v", r.last[returner], r.last[back])
	}
	r.wait(time.Minute, r.host)
	r.want(r.host, Expired, "within 1m")
	r.want(r.joinWith(session.Config{Token: goner.Token()}), Refused, "reclaims no seat")
	if r.host.Taken() != 3 || r.host.Release(0) || !r.host.Release(1) {
		t.Errorf("seats %b", r.host.Taken())
	}
	r.host.Withhold(2)
	if e := r.last[r.join()]; e.Seat != 2 {
		t.Errorf("a newcomer got %+v", e)
	}
}

func TestAClientNoticesASilentHost(t *testing.T) {
	r := newRoom(t, session.Limits{})
	client := r.join()
	r.wait(30*time.Second, client)
	r.pump(r.host)
	if r.want(client, Left, "silent"); !r.last[client].Lost || !r.last[r.host].Lost {
		t.Errorf("%+v", r.last)
	}
}

func TestAClientWithAnOversizedMessageLosesItsSeat(t *testing.T) {
	r := newRoom(t, session.Limits{})
	client := r.join()
	if err := client.link.transmit(transport.Reliable, make([]byte, 16<<10+1)); err != nil {
		t.Fatal(err)
	}
	r.pump(r.host, client)
	r.want(client, Left, "more than 16384 bytes")
	r.want(r.joinWith(session.Config{Token: client.Token()}), Refused, "reclaims no seat")
}

func TestTheHookCanGiveACrashedPlayerItsSeatInAFullMatch(t *testing.T) {
	r := newRoom(t, session.Limits{})
	other, crashed := r.join(), r.join()
	r.host.config.Admit = func(request session.Request) error {
		request.Assign(2)
		return nil
	}
	r.want(r.join(), Refused, "every seat is taken")
	r.wait(2*time.Second, other, r.host)
	if e := r.last[r.join()]; e.Kind != Joined || e.Seat != 2 {
		t.Fatalf("the player got %+v", e)
	}
	r.want(r.joinWith(session.Config{Token: crashed.Token()}), Refused, "reclaims no seat")
}
