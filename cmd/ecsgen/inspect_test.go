package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/inspect"
	"github.com/ecsgen/ecsgen/runtime/record"
)

// writeGameFiles fills a new working folder with files of a schema that ecsgen has no code for.
func writeGameFiles(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	check := func(errs ...error) {
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}
	}
	schema, err := desc.Link(&desc.Module{
		Name:      "bank",
		Fragments: []*desc.Record{{Name: "bank.Purse", Fields: []*desc.Field{{Name: "Gold", TypeName: "uint8"}}}},
		Templates: []*desc.Template{{Name: "bank.Miser", Parts: []desc.Part{{Fragment: "bank.Purse"}}}},
	})
	check(err)
	w := ecs.NewWorld(schema)
	miser := w.Spawn(ecs.TemplateNamed("bank.Miser"))
	w.Spawn(ecs.TemplateNamed("bank.Miser"))
	poor := w.AppendSnapshot(nil)
	_, err = w.Dynamic().SetFragment(miser, schema.Fragments[0], []byte{9})
	check(err, w.SaveFile("save"))
	report, err := record.NewReport(4, poor, w.AppendSnapshot(nil))
	check(err)
	var replay bytes.Buffer
	_, err = record.NewWriter(&replay, w, record.Config{GameVersion: "1.2"})
	check(err, report.SaveFile("report"), os.WriteFile("replay", append(replay.Bytes(), 4), 0o666))
	for range 100_000 {
		w.Spawn(ecs.TemplateNamed("bank.Miser"))
	}
	check(w.SaveFile("crowd"), os.WriteFile("notes", []byte("hello"), 0o666))
}

func TestInspectPrintsEachKindOfFile(t *testing.T) {
	writeGameFiles(t)
	expect(t, 0, `(?s)^save: save\nmodule bank.*2 of 2 entities\n0v1\n  Purse  {Gold: 9}\nand 1 more\n$`, "inspect", "save", "-limit", "1")
	expect(t, 0, `1 of 2 entities\n1v1\n`, "inspect", "-search", "Gold<5", "save")
	expect(t, 0, `(?s)game version "1.2".*ends early.*Gold: 9`, "inspect", "-tick", "7", "replay")
	expect(t, 0, `(?s)after tick 4.*0v1 +bank.Purse.Gold +0 +9`, "inspect", "report")
	expect(t, 0, "100002 of 100002", "inspect", "crowd")

	expect(t, 1, `(?s)crowd: .*too much memory.*raise -memory`, "inspect", "-memory", "1", "crowd")
	expect(t, 1, "notes: not an ecsgen save, replay or desync report", "inspect", "-serve", "notes")
	expect(t, 1, "missing", "inspect", "missing")
	expect(t, 1, `no fragment has "Silver"`, "inspect", "-search", "Silver", "save")
	for want, args := range map[string]string{
		"name one": "", "needs -serve": "-port 1 save", "for printing": "-serve -tick 0 save",
		"-port must": "-serve -port 70000 save", "-limit must": "-limit 0 save", "-memory must": "-memory 0 save",
	} {
		expect(t, 2, want, strings.Fields("inspect "+args)...)
	}
}

func TestInspectServesOnLoopbackUntilStopped(t *testing.T) {
	writeGameFiles(t)
	f, err := inspect.OpenFile("report")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	said, stdout := io.Pipe()
	done := make(chan error, 1)
	go func() { done <- errors.Join(serveLoopback(ctx, f, 0, stdout), stdout.Close()) }()
	line, _ := bufio.NewReader(said).ReadString('\n')
	address := regexp.MustCompile(`http://127\.0\.0\.1:(\d+)/`).FindStringSubmatch(line)
	if address == nil {
		t.Fatalf("it said %q", line)
	}
	response, err := http.Get(address[0] + "?get=status")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); !bytes.Contains(body, []byte("bank.Purse.Gold")) {
		t.Errorf("got %s", body)
	}
	expect(t, 1, fmt.Sprintf("%s.*give another -port", address[1]), "inspect", "-serve", "-port", address[1], "report")
	stop()
	if err := <-done; err != nil {
		t.Error(err)
	}
}
