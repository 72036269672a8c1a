package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/jsonschema-go/jsonschema"
)

var projectTop = filepath.Join("..", "..")

func loadSchema(t *testing.T) *jsonschema.Resolved {
	t.Helper()
	return schemaAt(t, SchemaPath)
}

func schemaAt(t *testing.T, path string) *jsonschema.Resolved {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(projectTop, path))
	if err != nil {
		t.Fatal(err)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(data, &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func validate(schema *jsonschema.Resolved, text string) error {
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		return err
	}
	var instance any
	if err := json.Unmarshal(data, &instance); err != nil {
		return err
	}
	return schema.Validate(instance)
}

// keyPath leads from the top of the file to a key.
type keyPath []string

// holding returns a file that has only this value, at this key.
func (p keyPath) holding(value string) string {
	for _, key := range slices.Backward(p) {
		value = "{" + key + ": " + value + "}"
	}
	return value
}

func eachKey(path keyPath, schema *jsonschema.Schema, visit func(keyPath, *jsonschema.Schema)) {
	visit(path, schema)
	children := schema.Properties
	if slices.Equal(path, keyPath{"agents"}) || slices.Equal(path, keyPath{"routines"}) {
		children = map[string]*jsonschema.Schema{"ada": schema.AdditionalProperties}
	}
	for key, child := range children {
		eachKey(append(slices.Clone(path), key), child, visit)
	}
}

var offer = regexp.MustCompile(`(?:unknown key|is not allowed|unknown target source).*; use (.*)`)

// offered returns, sorted, what the parser says may stand where a file is wrong.
func offered(text string) []string {
	_, err := ParseRepo([]byte(text))
	return offeredBy(err)
}

func offeredBy(err error) (options []string) {
	if match := offer.FindStringSubmatch(fmt.Sprint(err)); match != nil && !strings.HasPrefix(match[1], "a ") {
		list, _, _ := strings.Cut(match[1], ", or a list")
		options = strings.Split(strings.ReplaceAll(list, " or ", ", "), ", ")
	}
	slices.Sort(options)
	return options
}

func TestSchemaHasTheParsersKeysAndChoices(t *testing.T) {
	schema := loadSchema(t)
	eachKey(nil, schema.Schema(), func(path keyPath, key *jsonschema.Schema) {
		if key.Description == "" {
			t.Errorf("%s has no description", path)
		}
		if path := path.holding("{nonsense: 1}"); key.Properties != nil && validate(schema, path) == nil {
			t.Errorf("the schema accepts %s", path)
		}
		if parser, listed := offered(path.holding("{nonsense: 1}")), slices.Sorted(maps.Keys(key.Properties)); !slices.Equal(parser, listed) {
			t.Errorf("under %s the parser has the keys %q, and the schema %q", path, parser, listed)
		}
		var listed []string
		for _, variant := range append(key.AnyOf, key) {
			for _, choice := range variant.Enum {
				if text, ok := choice.(string); ok {
					listed = append(listed, text)
				}
			}
		}
		slices.Sort(listed)
		if parser := offered(path.holding("nonsense")); !slices.Equal(parser, listed) {
			t.Errorf("for %s the parser has the choices %q, and the schema %q", path, parser, listed)
		}
	})
}

func TestSchemaHasTheParsersDefaults(t *testing.T) {
	eachKey(nil, loadSchema(t).Schema(), func(path keyPath, key *jsonschema.Schema) {
		if key.Default == nil {
			if len(path) == 2 && (path[0] == "windows" || path[0] == "limits") && path[1] != "money-per-day" {
				t.Errorf("%s has no default", path)
			}
			return
		}
		unset, unsetErr := ParseRepo([]byte(path.holding("null")))
		set, err := ParseRepo([]byte(path.holding(string(key.Default))))
		if err != nil || unsetErr != nil || !reflect.DeepEqual(set, unset) {
			t.Errorf("%s is not the default of %s (%v, %v)", key.Default, path, err, unsetErr)
		}
	})
}

func TestSchemaAndParserAgreeOnValues(t *testing.T) {
	schema := loadSchema(t)
	for text, valid := range map[string]bool{
		"agents: {ada: }":                              true,
		"backlog: {project: 7, statuses: Ready}":       true,
		"backlog: {release: 1.10}":                     true,
		"targets: [ada, bo]":                           true,
		"recall: false":                                true,
		"windows: {idle: 1h30m, stale: 2 hours}":       true,
		"agents: {a: {route: {adapter: copilot}}}":     true,
		"agents: {a: {route: {adapter: workflow}}}":    false,
		"agents: {a: {route: {workflow: worker.yml}}}": false,
		"agents: [ada]":                                false,
		"repo: app":                                    false,
		"windows: {idle: 15}":                          false,
		"windows: {idle: 2 weeks}":                     false,
		"limits: {open-prs: 0}":                        false,
		"limits: {open-prs: 1000001}":                  false,
	} {
		_, parseErr := ParseRepo([]byte(text))
		if schemaErr := validate(schema, text); (parseErr == nil) != valid || (schemaErr == nil) != valid {
			t.Errorf("%s: valid is %t, but the parser says %v and the schema %v", text, valid, parseErr, schemaErr)
		}
	}
}

func TestDocumentedExamplesAreValid(t *testing.T) {
	schema, seen := loadSchema(t), 0
	pages, _ := filepath.Glob(filepath.Join(projectTop, "docs", "*.md"))
	for _, page := range append(pages, filepath.Join(projectTop, "README.md")) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range regexp.MustCompile("(?s)```yaml\r?\n(?:#[^\n]*\n)*(([\\w-]+):.*?)```").FindAllStringSubmatch(string(text), -1) {
			if schema.Schema().Properties[block[2]] == nil {
				continue // another kind of file
			}
			seen++
			_, parseErr := ParseRepo([]byte(block[1]))
			if err := validate(schema, block[1]); err != nil || parseErr != nil {
				t.Errorf("an example in %s is invalid (%v, %v):\n%s", page, err, parseErr, block[1])
			}
		}
	}
	if seen == 0 {
		t.Error("no example was found")
	}
}
