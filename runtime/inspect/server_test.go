package inspect

import (
	"io/fs"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/inspect/internal/reef"
)

func TestOnlyKnownHostsAreAnswered(t *testing.T) {
	in := New(reef.New(0).Schedule, WithHosts("DevBox.test", "192.0.2.7:80"))
	for _, host := range []string{"localhost", "LOCALHOST.:1", "127.0.0.1:6060", "127.8.8.8", "[::1]:6060", "[::1]", "devbox.test:9", "192.0.2.7:6060"} {
		expect(t, call(in, "GET", "/", "Host", host), http.StatusOK, "<canvas")
	}
	for _, host := range []string{"", "rebound.test:6060", "localhost.rebound.test", "127.0.0.1.rebound.test", "a.devbox.test", "192.0.2.8", "0.0.0.0:6060"} {
		expect(t, call(in, "GET", "/", "Host", host, "Origin", "http://"+host), http.StatusForbidden, "WithHosts")
		expect(t, call(in, "POST", "/?"+edit("Tide Height", "1"), "Host", host, "Origin", "http://"+host), http.StatusForbidden, "WithHosts")
	}
}

func TestOtherSitesCanNeitherReadNorChangeTheGame(t *testing.T) {
	in := New(reef.New(0).Schedule)
	in.MayStep()
	for _, headers := range [][]string{
		{"Origin", "http://other.test"}, {"Origin", "http://localhost:7070"}, {"Origin", "http://localhost"}, {"Origin", "null"},
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"},
	} {
		for _, action := range []string{"do=pause", "do=seek&tick=1", edit("Tide Height", "1")} {
			expect(t, call(in, "POST", "/?"+action, headers...), http.StatusForbidden, "does not answer")
		}
		expect(t, call(in, "GET", "/?get=status", headers...), http.StatusForbidden, "does not answer")
	}
	for _, method := range []string{"GET", "HEAD", "PUT", "OPTIONS"} {
		expect(t, call(in, method, "/?do=pause"), http.StatusMethodNotAllowed, "use POST")
		expect(t, call(in, method, "/?"+edit("Tide Height", "1")), http.StatusMethodNotAllowed, "use POST")
	}
	expect(t, call(in, "GET", "/", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"), http.StatusOK, "<canvas")
	if !in.MayStep() || in.profile != nil {
		t.Fatal("a refused request reached the game")
	}
	expect(t, call(in, "POST", "/?do=pause", "Origin", "http://localhost:6060", "Sec-Fetch-Site", "same-origin"), http.StatusNoContent, "")
	if in.MayStep() {
		t.Error("the page itself could not pause")
	}
}

func TestThePageIsWholeUnderAnyPath(t *testing.T) {
	f := open(t, reef.New(0).AppendSnapshot(nil))
	mux := http.NewServeMux()
	mux.Handle("/debug/ecs/", f)
	mux.Handle("/exact", f)
	mux.Handle("/stripped/", http.StripPrefix("/stripped", f))
	for _, base := range []string{"/debug/ecs/", "/exact", "/stripped/"} {
		index := call(mux, "GET", base)
		if csp := index.Header().Get("Content-Security-Policy"); !strings.Contains(csp, "default-src 'none'") || strings.Contains(csp, "unsafe") {
			t.Errorf("the policy is %q", csp)
		}
		linked := map[string]bool{"?file=index.html": true}
		for _, m := range regexp.MustCompile(`(?:src|href)="([^"]*)"`).FindAllStringSubmatch(index.Body.String(), -1) {
			if w := call(mux, "GET", base+m[1]); w.Code != http.StatusOK || w.Header().Get("Content-Type") == "" {
				t.Errorf("%s%s: %d, %v", base, m[1], w.Code, w.Header())
			}
			linked[m[1]] = true
		}
		if files := must(fs.ReadDir(page, "page")); len(linked) != len(files) {
			t.Errorf("the page uses %v of %d files", linked, len(files))
		}
		expect(t, call(mux, "GET", base+"?get=status"), http.StatusOK, `"module":"reef"`)
	}
}

func TestBadRequestsSayWhatIsWrong(t *testing.T) {
	f := open(t, reef.New(0).AppendSnapshot(nil))
	const axes = "get=map&x=Body.Position.X&y=Body.Position.Y"
	for query, want := range map[string]string{
		"file=../server.go":                "no file",
		"file=":                            "no file",
		"get=secrets":                      "no \"secrets\"",
		"get=status&tick=-1":               "whole number",
		"get=entities&offset=-1":           "whole number",
		"get=entities&offset=99999999999":  "whole number",
		"get=entities&search=%zz":          "invalid URL escape",
		"get=entity&id=v":                  "not an entity",
		"get=values&name=reef.Body":        "not a singleton",
		"get=map&x=Hunter.Teeth&y=":        "not a number",
		axes + "&box=1,2":                  "left,bottom,right,top",
		axes + "&selected=99999999999v1":   "not an entity",
		axes + "&search=Hunter.Name<Notch": "not a number",
	} {
		if w := call(f, "GET", "/?"+query); w.Code/100 != 4 || !strings.Contains(w.Body.String(), want) {
			t.Errorf("%s: got %d %q, want %q", query, w.Code, w.Body, want)
		}
	}
	for _, query := range []string{axes + "&box=NaN,0,Inf,0", axes + "&box=-Inf,-Inf,Inf,Inf", "get=entity&id=4294967295v4294967295", "get=entities&offset=2147483647"} {
		expect(t, call(f, "GET", "/?"+query), http.StatusOK, "{")
	}
	expect(t, call(f, "POST", "/?get=status"), http.StatusMethodNotAllowed, "use GET")
	expect(t, call(f, "POST", "/?do=step"), http.StatusForbidden, "a file cannot")
}
