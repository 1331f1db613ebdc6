package browser_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/sync/browser"
	"github.com/ecsgen/ecsgen/sync/session"
)

func Example() {
	config := session.Config{Token: browser.LoadToken("arena")}
	fmt.Println("returning after a reload:", config.Token != session.Token{})
	// Join with config here. Once the session has a seat, call browser.SaveToken("arena", s.Token()).

	loop := browser.NewLoop(func() { fmt.Println("update the session") })
	defer loop.Close()
	loop.Frame() // from the graphics library's update
	// Output:
	// returning after a reload: false
	// update the session
}
