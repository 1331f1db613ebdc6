// Package chromiumtest opens pages in headless Chromium, for ecsgen's own tests.
//
// Only packages that no game imports may use it, even in their tests. Otherwise a
// game's go mod tidy would fetch the browser's driver.
package chromiumtest

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// One browser serves all tests, since starting it takes longer than they do. It reaches only 127.0.0.1.
var (
	stopBrowser  = func() {}
	startBrowser = sync.OnceValues(func() (context.Context, error) {
		options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
			chromedp.ExecPath(chromium()), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
			chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
		allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
		browser, cancel := chromedp.NewContext(allocator)
		stopBrowser = func() { cancel(); release() }
		return browser, chromedp.Do(browser)
	})
)

// Stop ends the browser, if a test has started it. Call it at the end of TestMain.
func Stop() { stopBrowser() }

func chromium() string {
	for _, name := range []string{"chromium", "chromium-browser"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// Require skips the test on a machine without Chromium.
func Require(t *testing.T) {
	t.Helper()
	if chromium() == "" {
		t.Skip("this test needs chromium on PATH")
	}
}

// Visit shows url in a new tab, which lasts as long as the test or its patience, and returns the
// tab's context for chromedp. Any exception or breach of the content policy fails the test.
func Visit(t *testing.T, url string, patience time.Duration) context.Context {
	t.Helper()
	Require(t)
	browser, err := startBrowser()
	if err != nil {
		t.Fatal(err)
	}
	ctx, closeTab := chromedp.NewContext(browser)
	ctx, cancel := context.WithTimeout(ctx, patience)
	var console sync.WaitGroup
	t.Cleanup(func() { closeTab(); cancel(); console.Wait() })
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1360, 800)); err != nil {
		t.Fatal(err)
	}
	messages := chromedp.Console(ctx)
	console.Go(func() {
		for m, err := range messages {
			switch {
			case err != nil:
				return
			case m.Type == "error" && m.Source != "network" || m.IsException():
				t.Errorf("the page logged: %v", m)
			default:
				t.Logf("the page logged: %v", m)
			}
		}
	})
	if err := chromedp.Do(ctx, chromedp.Navigate(url)); err != nil {
		t.Fatal(err)
	}
	return ctx
}
