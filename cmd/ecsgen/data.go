package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	projectiles "github.com/ecsgen/ecsgen/projectile/config"
	"github.com/ecsgen/ecsgen/runtime/asset"
	terrain "github.com/ecsgen/ecsgen/runtime/collision/config"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/runtime/navigation/mapfile"
	"github.com/ecsgen/ecsgen/schema/source"
)

// loaderFlags returns a function that makes a loader with the sections of every built-in
// module, which are the code that games run. A section refuses a schema that lacks its module.
func loaderFlags(flags *flag.FlagSet) func(*desc.Schema) asset.Loader {
	sections := []asset.Section{projectiles.Section(), gameplay.LevelsOfAnyClass(), terrain.Section()}
	flags.Func("own", "pass over the data files' section `KEY`, which the game reads itself (repeat it for more)", func(key string) error {
		if key == "templates" || key == "assets" {
			return errors.New("every game reads that section alike")
		}
		sections = slices.DeleteFunc(sections, func(s asset.Section) bool { return s.Key == key })
		sections = append(sections, asset.Section{Key: key})
		return nil
	})
	return func(s *desc.Schema) asset.Loader { return asset.Loader{Schema: s, Sections: sections} }
}

// checkData reads the files under the paths as one set, except for maps, each of which stands alone.
func checkData(l asset.Loader, paths []string) error {
	files, err := readData(paths)
	if err != nil {
		return err
	}
	var set []source.File
	var errs []error
	for _, f := range files {
		switch keys := topKeys(f, l); {
		case slices.Contains(keys, "rows"), slices.Contains(keys, "legend"), slices.Contains(keys, "cell_size"):
			errs = append(errs, checkMap(f.Name))
		case slices.ContainsFunc(keys, func(key string) bool {
			return key == "package" || key == "imports" || key == "systems" || key == "archetypes"
		}):
			errs = append(errs, fmt.Errorf("%s:1:1: this is a schema, not a data file: give -data the data files, or a folder that holds only those", f.Name))
		default:
			set = append(set, f)
		}
	}
	_, err = l.Parse(set)
	return errors.Join(append(errs, err)...)
}

// readData names each file by its path from the working directory.
func readData(paths []string) (all []source.File, err error) {
	for _, path := range paths {
		dir, pattern := filepath.Split(filepath.Clean(path))
		if pattern == ".." || pattern == "" {
			dir, pattern = path, "."
		}
		files, err := asset.ReadFiles(os.DirFS(cmp.Or(dir, ".")), pattern)
		if err != nil {
			return nil, fmt.Errorf("-data %s: %s", path, strings.TrimPrefix(err.Error(), pattern+": "))
		}
		for _, f := range files {
			all = append(all, source.File{Name: filepath.Join(dir, f.Name), Data: f.Data})
		}
	}
	slices.SortFunc(all, func(a, b source.File) int { return cmp.Compare(a.Name, b.Name) })
	return slices.CompactFunc(all, func(a, b source.File) bool { return a.Name == b.Name }), nil
}

// topKeys returns a file's top-level keys, or none if one of l's further sections shows that it is a data file.
func topKeys(f source.File, l asset.Loader) (keys []string) {
	var unreported source.Errors // the loader reports them
	root, _ := source.Parse(f, &unreported)
	entries, _ := root.Entries(&unreported)
	for _, e := range entries {
		if slices.ContainsFunc(l.Sections, func(s asset.Section) bool { return s.Key == e.Key.Text }) {
			return nil
		}
		keys = append(keys, e.Key.Text)
	}
	return keys
}

func checkMap(path string) error {
	_, err := mapfile.Load(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	if faults, ok := errors.AsType[source.Errors](err); ok {
		for i := range faults {
			faults[i].Pos.File = path
		}
	}
	return err
}
