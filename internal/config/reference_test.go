package config

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

var update = flag.Bool("update", false, "rewrite wake.schema.json and the keys in docs/configuration.md")

// TestReference holds the JSON Schema and the manual's tables to the fields of [Repo].
func TestReference(t *testing.T) {
	defaults, _ := ParseRepo(nil)
	r := reference{t, fieldComments(t, "repo.go", filepath.Join(projectTop, "wake", "model", "config.go"))}
	schema, tables := r.section("", reflect.ValueOf(defaults))
	maps.Copy(schema, object{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": RepoPath,
		"description": "A repository's settings for gh-wake, read from its default branch. Every key is optional.",
	})
	data, err := json.MarshalIndent(schema, "", "  ")
	wantSame(t, err, nil)
	wantFresh(t, SchemaPath, func(string) string { return string(data) + "\n" })

	const start, end = "<!-- The keys are generated from wake/model/config.go. -->\n", "\n## The machine's config"
	wantFresh(t, "docs/configuration.md", func(page string) string {
		before, _, _ := strings.Cut(page, start)
		_, after, _ := strings.Cut(page, end)
		return before + start + tables + end + after
	})
}

func wantFresh(t *testing.T, path string, rewrite func(old string) string) {
	file := filepath.Join(projectTop, path)
	old, err := os.ReadFile(file)
	wantSame(t, err, nil)
	if fresh := []byte(rewrite(strings.ReplaceAll(string(old), "\r\n", "\n"))); *update {
		wantSame(t, os.WriteFile(file, fresh, 0o600), nil)
	} else if !SameText(old, fresh) {
		t.Errorf("%s is stale; run: go test ./internal/config -run TestReference -update", path)
	}
}

// fieldComments returns the comment above each field of these files, by TYPE.FIELD.
func fieldComments(t *testing.T, paths ...string) map[string]string {
	comments, owner := map[string]string{}, ""
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if spec, is := node.(*ast.TypeSpec); is {
				owner = spec.Name.Name
			} else if field, is := node.(*ast.Field); is && field.Tag != nil {
				comments[owner+"."+field.Names[0].Name] = strings.Join(strings.Fields(field.Doc.Text()), " ")
			}
		}
	}
	return comments
}

type object = map[string]any

// formOf names a field's form, or else its type.
func formOf(field reflect.StructField) string {
	return cmp.Or(field.Tag.Get("form"), field.Type.String())
}

// formSchemas has the JSON Schema of each form that [value.store] reads in a repository's file.
// A default here is how the zero value is written.
var formSchemas = map[string]string{
	"string":        `{"type": "string"}`,
	"[]string":      `{"type": ["array", "string"], "items": {"type": ["string", "number"]}}`,
	"bool":          `{"enum": ["on", "off", true, false], "default": "off"}`,
	"int":           `{"type": "integer", "minimum": 1, "maximum": 1000000}`,
	"from-zero":     `{"type": "integer", "minimum": 0, "maximum": 1000000}`,
	"slots":         `{"type": "integer", "minimum": 1, "maximum": 64}`,
	"word":          `{"type": ["string", "number"]}`,
	"branch":        `{"type": "string"}`,
	"review-bot":    `{"type": "string", "examples": ["coderabbitai", "copilot"]}`,
	"repo-path":     `{"type": "string"}`,
	"protected":     `{"type": ["string", "null"], "maxLength": 256}`,
	"file-pattern":  `{"type": ["string", "null"], "maxLength": 256}`,
	"shell-line":    `{"type": ["string", "boolean"], "minLength": 1}`,
	"title-pattern": `{"type": ["string", "number"]}`,
	"reports":       `{"enum": ["on", "off", "private", true, false], "default": "private"}`,
	"land":          `{"enum": ["off", "approved", "reviewed", false], "default": "off"}`,
	"ci-secrets":    `{"enum": ["allow", "ask"], "default": "ask"}`,
	"budget":        `{"type": ["integer", "string"], "minimum": 6000, "maximum": 100000, "pattern": "^\\d+ ?[kK][bB]?$"}`,
	"time.Duration": `{"type": "string", "examples": ["90m", "1h30m", "3d"],
		"pattern": "^(\\d+(\\.\\d+)?\\s*(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)\\s*)+$"}`,
	"duration-or-off":       `{"type": ["string", "boolean", "integer"], "maximum": 0, "examples": ["5m", "off"]}`,
	"model.Repo":            `{"type": "string", "pattern": "^[^/\\s]+/[^/\\s]+$", "examples": ["acme/app"]}`,
	"model.Schedule":        `{"type": "string", "examples": ["weekly", "Mon 06:00 Europe/Berlin", "0 6 1 * *"]}`,
	"model.Login":           `{"type": "string"}`,
	"model.ContextLimit":    `{"type": ["integer", "string"], "minimum": 1000, "pattern": "^(\\d+ ?[%kK]|off)$"}`,
	"model.ProjectSelector": `{"type": ["string", "number"], "default": "auto"}`,
	"model.Dollars": `{"type": ["number", "string"], "minimum": 0.01, "maximum": 1000000,
		"pattern": "^(\\$\\d+(\\.\\d+)?|off)$"}`,
	"model.Hours": `{"type": ["array", "string"], "items": {"type": "string"},
		"examples": ["22:00-07:00 Europe/Berlin", "Sat-Sun"]}`,
	"model.Targets": `{"anyOf": [{"enum": ["self", "team", "subscribers", "participants", "disabled"]},
		{"type": "array", "items": {"type": "string"}}]}`,
	"*model.HostedRoute": `{"required": ["adapter"],
		"if": {"properties": {"adapter": {"const": "workflow"}}}, "then": {"required": ["workflow"]}}`,
}

type reference struct {
	t        *testing.T
	comments map[string]string
}

var markup = regexp.MustCompile("\\[([^]`]*)]\\([^)]*\\)|`")

// section describes a struct that holds its defaults: as a schema, and as its table with those of its sections.
func (r reference) section(path string, fields reflect.Value) (schema object, tables string) {
	properties, rows, below := object{}, "", ""
	for _, field := range reflect.VisibleFields(fields.Type()) {
		key, owner := field.Tag.Get("key"), fields.Type()
		if key == "" {
			continue
		} else if len(field.Index) > 1 {
			owner = owner.Field(field.Index[0]).Type
		}
		text, content := r.comments[owner.Name()+"."+field.Name], fields.FieldByIndex(field.Index)
		if text == "" {
			r.t.Errorf("the field %s lacks the comment that becomes its line in the manual", field.Name)
		}
		property, inner := r.value(strings.TrimPrefix(path+"."+key, "."), formOf(field), content)
		if choices := strings.Fields(field.Tag.Get("of")); len(choices) > 0 {
			property["enum"] = choices
			text += " It is " + oneOf(inCode(choices)) + "."
		}
		property["description"], properties[key] = markup.ReplaceAllString(text, "$1"), property
		if inner != "" {
			below += strings.Replace(inner, "\n\n", "\n\n"+text+"\n\n", 1)
			continue
		}
		if !content.IsZero() {
			property["default"] = written(formOf(field), content.Interface())
		}
		rows += fmt.Sprintf("| `%s` | %s | %s |\n", key, cell(property["default"]), strings.TrimSuffix(text, "."))
	}
	if path != "" {
		tables = "\n### `" + path + "`\n"
	}
	tables += "\n| Key | Default | Meaning |\n|---|---|---|\n" + rows + below
	return object{"type": []string{"object", "null"}, "additionalProperties": false, "properties": properties}, tables
}

// value returns the schema of one key, and its tables if it is a section.
func (r reference) value(path, form string, content reflect.Value) (schema object, tables string) {
	schema = object{}
	entry, isList := strings.CutPrefix(form, "[]")
	switch {
	case form == "[]model.Agent":
		agent, tables := r.section(path+".NAME", reflect.ValueOf(model.Agent{Status: model.Active}))
		agent["description"] = "An agent."
		return object{"type": []string{"object", "null"}, "additionalProperties": agent}, tables
	case form == "[]model.Routine":
		routine, tables := r.section(path+".NAME", reflect.ValueOf(model.Routine{}))
		routine["description"], routine["required"] = "A routine.", []string{"schedule"}
		return object{"type": []string{"object", "null"}, "additionalProperties": routine}, tables
	case form == "*model.HostedRoute":
		schema, _ = r.section(path, reflect.ValueOf(model.HostedRoute{}))
	case formSchemas[form] != "" || content.Kind() == reflect.String:
	case isList:
		item, _ := r.value(path, entry, reflect.Zero(content.Type().Elem()))
		return object{"anyOf": []object{item, {"type": "array", "items": item}}}, ""
	case content.Kind() == reflect.Struct:
		return r.section(path, content)
	default:
		r.t.Errorf("%s has the form %s, which formSchemas lacks", path, form)
	}
	wantSame(r.t, json.Unmarshal([]byte(cmp.Or(formSchemas[form], "{}")), &schema), nil)
	return schema, ""
}

// written returns a default as a person would write it. TestSchemaHasTheParsersDefaults reads it back.
func written(form string, content any) any {
	switch typed := content.(type) {
	case bool:
		return "on"
	case time.Duration:
		return times.Short(typed)
	case model.ContextLimit:
		return fmt.Sprintf("%d%%", typed.Percent)
	case int:
		if form == "budget" {
			return fmt.Sprintf("%dkB", typed/1000)
		}
	}
	return content
}

func cell(byDefault any) string {
	list, isList := byDefault.([]string)
	if !isList && byDefault != nil {
		list = []string{fmt.Sprint(byDefault)}
	}
	return strings.Join(inCode(list), ", ")
}

func inCode(texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = "`" + text + "`"
	}
	return texts
}
