package verbs

import (
	"reflect"
	"testing"

	"example.com/gh-wake/wake/model"
)

// Without these, a model would be offered a tool with no description, and arguments under their Go names.
func TestEveryToolIsDescribedAndNamesItsArguments(t *testing.T) {
	for _, row := range All() {
		if row.Reach == CommandOnly || row.Reach == CommandInTurn {
			continue
		}
		if row.Does == "" {
			t.Errorf("the row of the tool %s lacks Does", row.ToolName())
		}
		for _, field := range reflect.VisibleFields(reflect.TypeOf(row.Verb)) {
			if field.IsExported() && !field.Anonymous && field.Tag.Get("json") == "" {
				t.Errorf("the field %s of the tool %s lacks a json tag", field.Name, row.ToolName())
			} else if field.Type == reflect.TypeFor[model.Ref]() {
				t.Errorf("no agent could fill in the field %s of the tool %s; make it a Subject", field.Name, row.ToolName())
			}
		}
	}
}
