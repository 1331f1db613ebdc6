package watch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"
)

const livePackage = "github.com/ecsgen/ecsgen/runtime/live"

// A builder runs the go command, and keeps all its temporary files in scratch.
type builder struct{ pattern, tags, scratch string }

// A project is the part of a game that its author edits: what it uses of the main module, or of a workspace's modules.
type project struct {
	name string
	// packages come after those that they import, which is the order to generate them in.
	packages []string
	// roots are the modules' folders, and embeds the patterns of go:embed.
	roots  []string
	embeds []embed
	// attaches says that the game links package live.
	attaches bool
}

type embed struct{ dir, pattern string }

// A program is a built game.
type program struct {
	name   string
	code   []byte
	digest uint64
}

// list works while the game does not compile.
func (b builder) list(ctx context.Context) (*project, error) {
	out, err := b.run(ctx, "list", "-e", "-deps", "-json=ImportPath,Name,Dir,DepOnly,Module,EmbedPatterns", b.pattern)
	if err != nil {
		return nil, err
	}
	p, games := &project{}, 0
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var pkg struct {
			ImportPath, Name, Dir string
			DepOnly               bool
			EmbedPatterns         []string
			Module                struct {
				Main bool
				Dir  string
			}
		}
		if err := decoder.Decode(&pkg); err != nil {
			return nil, fmt.Errorf("reading go list: %w", err)
		}
		p.attaches = p.attaches || pkg.ImportPath == livePackage
		if !pkg.Module.Main {
			continue
		}
		if !pkg.DepOnly && pkg.Name == "main" {
			p.name = path.Base(pkg.ImportPath)
			games++
		}
		p.packages = append(p.packages, pkg.ImportPath)
		if !slices.Contains(p.roots, pkg.Module.Dir) {
			p.roots = append(p.roots, pkg.Module.Dir)
		}
		for _, pattern := range pkg.EmbedPatterns {
			p.embeds = append(p.embeds, embed{pkg.Dir, strings.TrimPrefix(pattern, "all:")})
		}
	}
	if games != 1 {
		return nil, fmt.Errorf("%s is not one main package of this module: run watch in the game's folder, or name it, as in ./cmd/game", b.pattern)
	}
	return p, nil
}

// build always writes to one path, so that the go command links nothing when only data has changed.
func (b builder) build(ctx context.Context, p *project) (program, error) {
	if _, err := b.run(ctx, "generate", p.packages...); err != nil {
		return program{}, err
	}
	output := filepath.Join(b.scratch, "built.exe")
	if _, err := b.run(ctx, "build", "-o", output, b.pattern); err != nil {
		return program{}, err
	}
	code, err := os.ReadFile(output)
	return program{p.name, code, xxh3.Hash(code)}, err
}

// run returns the command's output, or all that it printed as the error. It waits for every
// process that shares the command's pipes, so none is left when it returns after an interrupt.
func (b builder) run(ctx context.Context, verb string, args ...string) ([]byte, error) {
	flags := []string{verb, "-buildvcs=false"} // or a commit would change the program
	if b.tags != "" {
		flags = append(flags, "-tags", b.tags)
	}
	cmd := exec.CommandContext(ctx, "go", append(flags, args...)...)
	var stdout, stderr bytes.Buffer
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Environ(), "GOTMPDIR="+b.scratch), &stdout, &stderr
	cmd.WaitDelay = 10 * time.Second
	interruptOnCancel(cmd)
	err := cmd.Run()
	if said := strings.TrimSpace(stdout.String() + stderr.String()); err != nil && said != "" {
		return nil, errors.New(said)
	}
	return stdout.Bytes(), err
}
