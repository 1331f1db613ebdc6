package server

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
)

// cacheLimit bounds the files that are kept compressed, by their size on disk. Further ones are sent as they are.
const cacheLimit = 512 << 20

// packed lists the kinds of file that are compressed already.
var packed = strings.Fields(".gz .br .zst .zip .png .jpg .jpeg .gif .webp .avif .woff .woff2 .mp3 .ogg .opus .m4a .mp4 .webm")

// files serves a folder. It compresses each version of a file once, so that downloads
// don't take the CPU from the matches.
type files struct {
	folder string
	// compressing lets one file be compressed at a time.
	compressing sync.Mutex

	mu     sync.Mutex
	cache  map[string]*compressed
	cached int64
}

type compressed struct {
	version string
	size    int64
	once    sync.Once
	// gzip is nil if it would be no smaller, or the file could not be read.
	gzip []byte
}

func checkWeb(folder string) error {
	if folder == "" {
		return nil
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return fmt.Errorf("the folder of Config.Web: %w", err)
	}
	return root.Close()
}

func newFiles(folder string) *files { return &files{folder: folder, cache: map[string]*compressed{}} }

func (f *files) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "files can only be read", http.StatusMethodNotAllowed)
		return
	}
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" || strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	file, info, err := f.open(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer file.Close()

	header, version := w.Header(), fmt.Sprintf("%x-%x", info.ModTime().UnixNano(), info.Size())
	header.Set("Content-Type", cmp.Or(mime.TypeByExtension(path.Ext(name)), "application/octet-stream"))
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-cache") // a stale game could not join
	header.Set("Vary", "Accept-Encoding")
	var content io.ReadSeeker = file
	if acceptsGzip(r) && r.Header.Get("Range") == "" && !slices.Contains(packed, strings.ToLower(path.Ext(name))) {
		if data := f.compress(name, version, io.NewSectionReader(file, 0, info.Size())); data != nil {
			header.Set("Content-Encoding", "gzip")
			header.Set("Content-Length", strconv.Itoa(len(data)))
			content, version = bytes.NewReader(data), version+"-gzip"
		}
	}
	header.Set("Etag", `"`+version+`"`)
	http.ServeContent(w, r, name, info.ModTime(), content)
}

// open opens only a regular file within the folder, also through symbolic links, and no hidden one such as .env.
func (f *files) open(name string) (*os.File, fs.FileInfo, error) {
	if !fs.ValidPath(name) || strings.Contains("/"+name, "/.") || strings.Contains(name, `\`) {
		return nil, nil, fs.ErrNotExist
	}
	file, err := os.OpenInRoot(f.folder, name)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		file.Close()
		return nil, nil, fs.ErrNotExist
	}
	return file, info, nil
}

func acceptsGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(strings.Join(r.Header.Values("Accept-Encoding"), ","), ",") {
		coding, weight, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(offer, " ", "")), ";q=")
		if q, err := strconv.ParseFloat(cmp.Or(weight, "1"), 64); coding == "gzip" {
			return err == nil && q > 0
		}
	}
	return false
}

// compress returns a file as gzip, or nil.
func (f *files) compress(name, version string, file *io.SectionReader) []byte {
	c := f.entry(name, version, file.Size())
	if c == nil {
		return nil
	}
	c.once.Do(func() {
		f.compressing.Lock()
		defer f.compressing.Unlock()
		var buffer bytes.Buffer
		w := gzip.NewWriter(&buffer)
		if n, err := io.Copy(w, file); err == nil && w.Close() == nil && n == c.size && int64(buffer.Len()) < n {
			c.gzip = bytes.Clone(buffer.Bytes())
		}
	})
	return c.gzip
}

// entry returns a file's place in the cache, or nil if there is no room.
func (f *files) entry(name, version string, size int64) *compressed {
	const overhead = 1 << 10
	f.mu.Lock()
	defer f.mu.Unlock()
	if old := f.cache[name]; old != nil && old.version == version {
		return old
	} else if old != nil {
		f.cached -= old.size + overhead
		delete(f.cache, name)
	}
	if f.cached+size+overhead > cacheLimit {
		return nil
	}
	f.cache[name], f.cached = &compressed{version: version, size: size}, f.cached+size+overhead
	return f.cache[name]
}
