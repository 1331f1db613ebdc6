package main

import (
	"flag"
	"io"
	"os"
	"path/filepath"

	"github.com/ecsgen/ecsgen/gen"
	"github.com/ecsgen/ecsgen/schema"
)

func printJSONSchema(flags *flag.FlagSet) action {
	path := flags.String("write", "", "write it to `FILE` instead, as a go:generate line must")
	loader := loaderFlags(flags)
	return func(args []string, stdout, _ io.Writer) error {
		text := schema.JSONSchema()
		if len(args) > 0 {
			p, err := gen.Load(args, "")
			if err != nil {
				return err
			}
			text = loader(p.Schema).JSONSchema()
		}
		if *path == "" {
			_, err := stdout.Write(text)
			return err
		}
		if filepath.Ext(*path) != ".json" { // `-write schema.yaml` must not replace the schema
			return usageError("give -write a name that ends in .json")
		}
		return os.WriteFile(*path, text, 0o666)
	}
}
