package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
)

// A command is one subcommand. setup declares its flags and returns its action.
type command struct {
	name, usage, summary string
	setup                func(*flag.FlagSet) action
}

type action func(args []string, stdout, stderr io.Writer) error

var commands = []command{
	{"generate", "[-out DIR] FILE...", "write the Go code of a schema", generate},
	{"check", "[-out DIR] [-data DIR] [-own KEY] [-against OLD] FILE...", "validate a schema and its data files, and list what breaks saves or the wire", check},
	{"diff", "[-out DIR] FILE...", "exit 1 if the generated code is stale", diff},
	{"watch", "[-tags TAGS] [PACKAGE] [-- ARGUMENTS]", "rebuild and restart a game on each change, and keep its world", watchGame},
	{"vet", "[-fix] [-tests] [-tags TAGS] PACKAGES", "report what makes systems nondeterministic", vetPackages},
	{"explain", "[-out DIR] FILE...", "show bytes per entity, systems and stages in order, and which kernels are vectorized", explain},
	{"inspect", "[-serve [-port N]] [-tick N] [-search TERMS] [-limit N] [-memory MIB] FILE", "print or serve a save, a replay or a desync report", inspectFile},
	{"init", "[-module PATH] [-replace DIR] DIR", "write a starter game as a new module", initProject},
	{"demo", "[-replace DIR]", "generate, build and run the starter game", demo},
	{"jsonschema", "[-write FILE] [-own KEY] [FILE...]", "print the JSON Schema of schema files, or of one schema's data files, for editors", printJSONSchema},
	{"version", "", "print the version", version},
}

// A usageError is misuse of the command, as opposed to a fault in its input.
type usageError string

func (e usageError) Error() string { return string(e) }

const errNoArguments = usageError("it takes no arguments")

// errReported ends a command that has printed its own findings.
var errReported = errors.New("reported")

// run returns the exit code: 0, 1 for a failure, or 2 for misuse.
func run(args []string, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		printUsage(stderr)
		return 2
	}
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		printUsage(stdout)
		return 0
	}
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] })
	if i < 0 {
		fmt.Fprintf(stderr, "ecsgen: unknown command %q\n\n", args[0])
		printUsage(stderr)
		return 2
	}
	return commands[i].run(args[1:], stdout, stderr)
}

func (c command) run(args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	act := c.setup(flags)
	operands, err := parse(flags, args)
	if err == nil {
		err = act(operands, stdout, stderr)
	}
	usage := func(w io.Writer) {
		fmt.Fprintf(w, "usage: ecsgen %s %s\n", c.name, c.usage)
		flags.SetOutput(w)
		flags.PrintDefaults()
	}
	var misuse usageError
	switch {
	case err == nil:
		return 0
	case errors.Is(err, flag.ErrHelp):
		usage(stdout)
		return 0
	case errors.As(err, &misuse):
		fmt.Fprintf(stderr, "ecsgen %s: %v\n", c.name, err)
		usage(stderr)
		return 2
	case !errors.Is(err, errReported):
		fmt.Fprintln(stderr, err)
	}
	return 1
}

// parse takes flags before and after the operands.
func parse(flags *flag.FlagSet, args []string) (operands []string, err error) {
	for {
		if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			return nil, err
		} else if err != nil {
			return nil, usageError(err.Error())
		}
		rest := flags.Args()
		if used := len(args) - len(rest); len(rest) == 0 || used > 0 && args[used-1] == "--" {
			return append(operands, rest...), nil
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
}

func printUsage(w io.Writer) {
	fmt.Fprint(w, "ecsgen generates an entity component system in Go from a YAML schema.\n\nusage: ecsgen COMMAND [ARGUMENTS]\n\n")
	for _, c := range commands {
		fmt.Fprintf(w, "  %-10s %s\n", c.name, c.summary)
	}
	fmt.Fprint(w, "\nRun ecsgen COMMAND -h for its arguments.\n")
}
