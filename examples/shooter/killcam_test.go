package shooter

import (
	"testing"

	"github.com/ecsgen/ecsgen/examples/shooter/game"
	"github.com/ecsgen/ecsgen/sync/replicate"
)

func TestTheKillCamShowsTheRocketComeWhileTheMatchGoesOn(t *testing.T) {
	m := newMatch(t, setup{players: 2, seed: 1, link: distant})
	killer, victim := m.players[0], m.players[1]
	second, _ := New()
	cam := KillCam{World: second}
	for death := range 2 {
		place(m.w, killer.seat(), vec{X: 20, Y: 20, Z: 0.905})
		m.w.SetHealthCurrent(place(m.w, victim.seat(), vec{Y: 20, Z: 0.905}), 1)
		m.run(60)
		killer.input = game.Input{Weapon: game.WeaponRocket, Aim: vec{Y: 20, Z: 1}, Fire: true}
		var played, inFlight int
		for range 200 {
			m.run(1)
			m.must(cam.Update(victim.Session.(*replicate.Session), m.net.Now()))
			if cam.Playing() {
				now, _ := fighterOf(victim.w, victim.seat())
				then, _ := fighterOf(second, victim.seat())
				played++
				inFlight += count(now.IsZero() && !then.IsZero() && second.Shots().Count() == 1)
			}
		}
		if played < 75 || played > 105 || inFlight < 30 || cam.Playing() || cam.Killer != killer.seat() || victim.w.Fighters().Count() != 2 {
			t.Errorf("death %d: the cam played %d frames, %d of them with the rocket, and names seat %d", death, played, inFlight, cam.Killer)
		}
	}
}
