package listing

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Check compares today's features with the listing in a file, and returns an error for any
// difference. With update it writes additions to the file, or makes a file that is missing.
// It never accepts the loss of a feature.
func Check(file string, features []string, update bool) error {
	data, err := os.ReadFile(file)
	if err != nil && (!update || !errors.Is(err, fs.ErrNotExist)) {
		return err
	}
	listed := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	added, lost := lacking(listed, features), lacking(features, listed)
	switch {
	case len(lost) > 0:
		return fmt.Errorf("this would break users' programs; keep each line marked - and add beside it:\n%s%s", marked("- ", lost), marked("+ ", added))
	case len(added) == 0:
		return nil
	case !update:
		return fmt.Errorf("these are additions, and permanent once released; list them with -update-api, or unexport them:\n%s", marked("+ ", added))
	}
	return os.WriteFile(file, []byte(marked("", features)), 0o666)
}

// lacking returns the lines of want that have does not cover. A line for every platform
// covers that for one.
func lacking(have, want []string) []string {
	have = slices.Sorted(slices.Values(have))
	return slices.DeleteFunc(slices.Clone(want), func(line string) bool {
		general, _, _ := strings.Cut(line, onlyOn)
		_, exactly := slices.BinarySearch(have, line)
		_, generally := slices.BinarySearch(have, general)
		return exactly || generally
	})
}

func marked(mark string, lines []string) string {
	var b strings.Builder
	for _, line := range lines {
		b.WriteString(mark + line + "\n")
	}
	return b.String()
}
