package schema

import (
	"fmt"
	"strings"
	"testing"
)

func TestOneValueForAnEnumArrayIsRefusedWithItsForms(t *testing.T) {
	_, errs := Load(files("enums: {Item: [Wood, Ore]}\nsingletons: {Bank: {fields: {Stock: {type: int8, count: Item, default: 5}}}}"), Options{Package: "game"})
	if len(errs) != 1 || !strings.Contains(fmt.Sprint(errs), "one for each Item: write a map such as {Wood: ...}") {
		t.Error(errs)
	}
}
