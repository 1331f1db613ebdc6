package browsertest

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/ecsgen/ecsgen/runtime/chromiumtest"
)

var screenshots = flag.String("screenshots", "", "write pictures of the page into this folder")

var patience = flag.Duration("patience", time.Minute, "how long to wait for the page to show something")

func TestMain(m *testing.M) {
	m.Run()
	chromiumtest.Stop()
}

// A tab shows a handler's page. Any exception or breach of the content policy fails its test.
type tab struct {
	t      *testing.T
	ctx    context.Context
	server *httptest.Server
	front  *front
}

func visit(t *testing.T, page http.Handler) *tab {
	t.Helper()
	mux, f := http.NewServeMux(), &front{}
	f.page.Store(&page)
	mux.Handle("/debug/ecs/", f)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return &tab{t, chromiumtest.Visit(t, server.URL+"/debug/ecs", 2*time.Minute), server, f}
}

// A front stands for the process at an address, which can freeze or make way for another.
type front struct {
	page atomic.Pointer[http.Handler]
	// frozen is write-locked while requests get no answer.
	frozen sync.RWMutex
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.frozen.RLock()
	page := *f.page.Load()
	f.frozen.RUnlock()
	page.ServeHTTP(w, r)
}

// freeze holds all requests until thaw is called, or the test ends.
func (b *tab) freeze() (thaw func()) {
	b.front.frozen.Lock()
	thaw = sync.OnceFunc(b.front.frozen.Unlock)
	b.t.Cleanup(thaw)
	return thaw
}

func (b *tab) back()    { b.t.Helper(); evaluate[int](b, `history.back(), 0`) }
func (b *tab) forward() { b.t.Helper(); evaluate[int](b, `history.forward(), 0`) }

// reload waits until the address has a text, since the page writes it only a few times a second.
func (b *tab) reload(inAddress string) {
	b.t.Helper()
	b.until(func() (bool, string) {
		address := evaluate[string](b, `location.hash`)
		return strings.Contains(address, inAddress), fmt.Sprintf("the address %s lacks %s", address, inAddress)
	})
	b.do(chromedp.Reload())
}

// holds waits until a form control has a value.
func (b *tab) holds(selector, want string) {
	b.t.Helper()
	b.until(func() (bool, string) {
		got := evaluate[string](b, `document.querySelector(%q).value`, selector)
		return got == want, fmt.Sprintf("%s holds %q, and not %q", selector, got, want)
	})
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

func evaluate[T any](b *tab, format string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

// until polls, and fails with what check last said.
func (b *tab) until(check func() (ok bool, said string)) {
	b.t.Helper()
	for deadline := time.Now().Add(*patience); ; time.Sleep(10 * time.Millisecond) {
		if ok, said := check(); ok {
			return
		} else if time.Now().After(deadline) {
			b.t.Fatal(said)
		}
	}
}

// see waits until the visible text of a selector's elements matches, with each run of white space as one.
func (b *tab) see(selector, pattern string) (match []string) {
	b.t.Helper()
	b.until(func() (bool, string) {
		text := evaluate[string](b, `[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.innerText).join(' ').replace(/\s+/g, ' ').trim()`, selector)
		match = regexp.MustCompile(pattern).FindStringSubmatch(text)
		return match != nil, fmt.Sprintf("%s shows %q, and not %q", selector, text, pattern)
	})
	return match
}

type box struct{ X, Y, Width, Height float64 }

func (r box) centre() (x, y float64) { return r.X + r.Width/2, r.Y + r.Height/2 }

// find waits for a selector's first element that holds a text.
func (b *tab) find(selector, text string) (r box) {
	b.t.Helper()
	b.until(func() (bool, string) {
		r = evaluate[box](b, `(e => {
			e?.scrollIntoView({block: 'nearest'});
			const r = e?.getBoundingClientRect();
			return {X: r?.x, Y: r?.y, Width: r?.width, Height: r?.height};
		})([...document.querySelectorAll(%q)].find(e => e.checkVisibility() && e.textContent.includes(%q)))`, selector, text)
		return r.Width > 0, fmt.Sprintf("there is no %s with %q", selector, text)
	})
	return r
}

func (b *tab) click(selector, text string) {
	b.t.Helper()
	b.do(chromedp.MouseClickXY(b.find(selector, text).centre()))
}

// search types over what the search box holds.
func (b *tab) search(text string) {
	b.t.Helper()
	x, y := b.find("#search", "").centre()
	b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(3)), chromedp.KeyEvent("\b"+text))
}

func (b *tab) wheel(x, y, down float64) {
	b.t.Helper()
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseWheel, x, y, func(p *input.DispatchMouseEventParams) {
		p.DeltaX, p.DeltaY = 1, down // the browser wants both, and the driver leaves a 0 out
	}))
}

func (b *tab) picture(name string) {
	b.t.Helper()
	if *screenshots == "" {
		return
	}
	png, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, name+".png"), png, 0o666)
	}
	if err != nil {
		b.t.Fatal(err)
	}
}
