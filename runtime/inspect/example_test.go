package inspect_test

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"

	"github.com/ecsgen/ecsgen/runtime/inspect"
	game "github.com/ecsgen/ecsgen/runtime/inspect/internal/reef"
)

// A game serves its inspector, and lets the page pause and step it.
func Example() {
	w := game.NewWorld()
	schedule := game.NewSchedule(w, game.Rules{})

	inspector := inspect.New(schedule)
	listener, err := net.Listen("tcp", "127.0.0.1:0") // a game would choose a port, such as 6060
	if err != nil {
		log.Fatal(err)
	}
	defer listener.Close()
	go func() { _ = http.Serve(listener, inspector) }()

	for w.Tick() < 600 { // a game would wait for its next frame here
		if inspector.MayStep() {
			schedule.Step()
		}
	}
	fmt.Println(w.Tick())
	// Output: 600
}

func ExampleFile_Print() {
	folder, err := os.MkdirTemp("", "saves")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	path, w := filepath.Join(folder, "quick.save"), game.NewWorld()
	w.SpawnFish(game.DefaultFish())
	w.SpawnCoral(game.DefaultCoral())
	if err := w.SaveFile(path); err != nil {
		log.Fatal(err)
	}

	f, err := inspect.OpenFile(path)
	if err != nil {
		log.Fatal(err)
	}
	defer f.Close()
	if err := f.Print(os.Stdout, inspect.PrintConfig{Search: "Rooted"}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// quick.save: save
	// module reef, fingerprint cce0c2c5a46f3b5b
	// tick 0, 60 a second, seed 0, checksum 25e8a72a009b3ab0
	//
	// 1 of 2 entities
	// 1v1
	//   Body    {Position: {X: 0, Y: 0, Z: 0}, Length: 0.1}
	//   Rooted  {}
}
