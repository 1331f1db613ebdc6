package source

import "testing"

func TestNamesBecomeExportedIdentifiers(t *testing.T) {
	for name, want := range map[string]string{
		"max_hp": "MaxHp", "maxHp": "MaxHp", "MaxHp": "MaxHp", "max-hp": "MaxHp", "HP": "HP", "_x_2": "X2", "été": "Été", "func": "Func",
		"": "", "_": "", "2d": "", "生命": "", "a b": "", "a.b": "", "-a": "",
	} {
		if got := GoName(name); got != want {
			t.Errorf("GoName(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestOnlyCloseWordsAreSuggested(t *testing.T) {
	for word, want := range map[string]string{"feilds": "fields", "FIELDS": "fields", "field": "fields", "flaot64": "float64", "tpye": "type", "x": "", "layout": ""} {
		if got := Suggest(word, []string{"y", "type", "fields", "float32", "float64"}); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", word, got, want)
		}
	}
}
