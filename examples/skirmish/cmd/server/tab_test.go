//go:build unix

package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

var (
	everything  = flag.Bool("browser", false, "run every browser test: each mode, a phone, a hidden tab and a static host")
	screenshots = flag.String("screenshots", "", "have the browser tests write screenshots to this `folder`")
)

// The canvas is small, since Chromium draws it without a GPU.
const width, height = 320, 240

var buildWeb = sync.OnceValues(func() (string, error) {
	dist := filepath.Join(scratch, "dist")
	if out, err := exec.Command("go", "run", "../buildweb", dist).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return dist, nil
})

// A tab is a page in headless Chromium. The tests follow the game by what it logs to the console.
type tab struct {
	t   *testing.T
	ctx context.Context
	// dist has the browser build, and until is how to wait.
	dist  string
	until func(what string, done func() bool)

	mu sync.Mutex
	// unread has the lines after the last that was waited for.
	unread []string
}

// browse starts Chromium, or skips the test.
func browse(t *testing.T) *tab {
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	i := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if i < 0 {
		t.Skip("Chromium is not on PATH: install it to test the browser build")
	}
	dist, err := buildWeb()
	check(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(names[i]), chromedp.WSURLReadTimeout(patience), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("enable-unsafe-swiftshader", true), chromedp.Flag("use-angle", "swiftshader"),
		chromedp.Flag("disable-gpu-compositing", true), chromedp.Flag("disable-quic", true),
		// A hidden tab is to be slowed as a player's is.
		chromedp.Flag("disable-background-timer-throttling", false), chromedp.Flag("disable-backgrounding-occluded-windows", false),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	b := &tab{t: t, ctx: ctx, dist: dist, until: (&process{t: t}).until}
	b.do(chromedp.EmulateViewport(width, height))

	var reader sync.WaitGroup
	t.Cleanup(reader.Wait)
	console := chromedp.Console(ctx)
	reader.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			}
			if t.Log("browser:", message.Text); message.IsException() || strings.Contains(message.Text, "desynced") {
				t.Error("the page logged that as a fault")
			}
			b.mu.Lock()
			b.unread = append(b.unread, strings.Split(message.Text, "\n")...)
			b.mu.Unlock()
		}
	})
	return b
}

// serve starts a server with the browser build. Its native players play while the tab waits.
func (b *tab) serve(flags ...string) *process {
	p := start(b.t, append(flags, "-web", b.dist)...)
	b.until = p.until
	return p
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	done := make(chan error, 1)
	go func() { done <- chromedp.Do(b.ctx, actions...) }()
	b.until("the browser", func() bool { return len(done) > 0 })
	check(b.t, <-done)
}

// logs waits for a line that matches a pattern, and returns its groups.
func (b *tab) logs(pattern string) []string {
	b.t.Helper()
	var found []string
	wanted := regexp.MustCompile(pattern)
	b.until("the page to log "+pattern, func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		for found == nil && len(b.unread) > 0 {
			found, b.unread = wanted.FindStringSubmatch(b.unread[0]), b.unread[1:]
		}
		return found != nil
	})
	return found[1:]
}

func (b *tab) isTrue(expression string) bool {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](expression))
	check(b.t, err)
	return result
}

func (b *tab) key(event input.DispatchKeyEventType, code string) {
	b.t.Helper()
	b.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: event, Code: code})
		return err
	}))
}

// hold has a key repeat as a keyboard does, without waiting for the page. After stop it is still down.
func (b *tab) hold(code string) (stop func()) {
	ctx, cancel := context.WithCancel(b.ctx)
	var events sync.WaitGroup
	events.Go(func() {
		for repeat := time.Tick(time.Second / 30); ctx.Err() == nil; <-repeat {
			events.Go(func() { // an error shows as a key that has no effect
				_, _ = chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Code: code})
			})
		}
	})
	return func() { cancel(); events.Wait() }
}

// beforeEachPage runs a script ahead of those of every later page.
func (b *tab) beforeEachPage(script string) {
	_, err := chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	check(b.t, err)
}

// draw waits for some frames, in which the game reads its input.
func (b *tab) draw() {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](`(async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame); })()`, chromedp.EvalAwaitPromise))
}

// shoot takes a screenshot if that was asked for.
func (b *tab) shoot(name string) {
	if *screenshots == "" {
		return
	}
	b.draw()
	b.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		png, err := chromedp.Run(ctx, chromedp.CaptureScreenshot())
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(*screenshots, name+".png"), png, 0o644)
	}))
}

// shootDesktop is shoot on a larger screen.
func (b *tab) shootDesktop(name string) {
	if *screenshots != "" {
		b.do(chromedp.EmulateViewport(1280, 720))
		b.shoot(name)
		b.do(chromedp.EmulateViewport(width, height))
	}
}

func needsFlag(t *testing.T) {
	if !*everything {
		t.Skip("give -browser to run this")
	}
}
