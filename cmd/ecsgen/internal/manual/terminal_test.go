//go:build unix

package manual

import (
	"bufio"
	"context"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// A terminal runs shell commands in a folder.
type terminal struct {
	t   *testing.T
	dir string
	env []string
}

// with returns a terminal in the same folder, with more variables.
func (term *terminal) with(env ...string) *terminal {
	return &terminal{term.t, term.dir, slices.Concat(term.env, env)}
}

func (term *terminal) cd(dir string) { term.dir = filepath.Join(term.dir, dir) }

// A process is a running command. Its output is both of its streams.
type process struct {
	output *bufio.Reader
	read   string
	wait   func() error
}

func (term *terminal) start(command string) *process {
	term.t.Helper()
	ctx, cancel := context.WithTimeout(term.t.Context(), 8*time.Minute)
	cmd := exec.CommandContext(ctx, "sh", "-c", command)
	cmd.Dir, cmd.Env = term.dir, term.env
	// Killing `go run` alone would leave its program running.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	output, err := cmd.StdoutPipe()
	if cmd.Stderr = cmd.Stdout; err == nil {
		err = cmd.Start()
	}
	p := &process{output: bufio.NewReader(output), wait: sync.OnceValue(cmd.Wait)}
	term.t.Cleanup(func() {
		cancel()
		_ = p.wait() // finish reports it, unless the test has already failed
		if state := cmd.ProcessState; state != nil && testing.Verbose() {
			term.t.Logf("%5.1f s of CPU: %s", (state.UserTime() + state.SystemTime()).Seconds(), command)
		}
	})
	if err != nil {
		term.t.Fatalf("%s: %v", command, err)
	}
	return p
}

// await returns the first match in the output, or "" if the command ends without one.
func (p *process) await(pattern *regexp.Regexp) string {
	for {
		line, err := p.output.ReadString('\n')
		p.read += line
		if found := pattern.FindString(line); found != "" || err != nil {
			return found
		}
	}
}

// downloads are what the go command says on a machine's first run alone.
var downloads = regexp.MustCompile(`(?m)^go: (downloading|finding module|found) .*\n`)

func (p *process) finish() (string, error) {
	rest, _ := io.ReadAll(p.output) // wait has the cause
	return downloads.ReplaceAllString(p.read+string(rest), ""), p.wait()
}

// run returns the output of a command that must succeed.
func (term *terminal) run(command string) string {
	term.t.Helper()
	output, err := term.start(command).finish()
	if err != nil {
		term.t.Fatalf("$ %s\n%s%v", command, output, err)
	}
	return output
}

// expect runs a command that must succeed and print the text.
func (term *terminal) expect(command, text string) {
	term.t.Helper()
	if output := term.run(command); !strings.Contains(output, text) {
		term.t.Fatalf("$ %s\n%swhich lacks %q", command, output, text)
	}
}

func (term *terminal) write(name, content string) {
	term.t.Helper()
	if err := writeFile(filepath.Join(term.dir, name), []byte(content)); err != nil {
		term.t.Fatal(err)
	}
}
