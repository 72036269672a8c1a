package suite

import (
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
)

// altersRunner reports whether a change to a file changes how tests are run.
func (s Suite) altersRunner(name string, called calls) bool {
	texts := map[bool]string{}
	read := func(changed bool) string {
		if _, known := texts[changed]; !known {
			texts[changed] = strings.ReplaceAll(strings.TrimPrefix(s.Read(name, changed), "\ufeff"), "\r", "")
		}
		return texts[changed]
	}
	differs := func(part func(string) []string) bool { return !slices.Equal(part(read(false)), part(read(true))) }
	scripts := func(text string) []string { return readPackage(text).parts(called.scripts) }
	switch base := path.Base(name); {
	case called.files[name] || base == "package.json" && differs(scripts):
		return true
	case base == "go.mod" && strings.Contains("/"+name, "/testdata/"):
		return false // Go never looks there
	case called.makefiles[name] || len(called.targets) > 0 && path.Ext(base) == ".mk":
		targets := slices.Sorted(maps.Keys(called.targets))
		return differs(func(text string) []string { return makeLines(text, targets) })
	}
	return altersSettings(name, read)
}

// nodePackage is what a package.json says about running tests.
type nodePackage struct {
	Scripts                              map[string]string
	Jest, Mocha, Ava, Config, Workspaces json.RawMessage
}

func readPackage(text string) (p nodePackage) {
	// A struct would also take Scripts, which npm does not.
	var exact map[string]json.RawMessage
	_ = json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &exact) // what npm cannot read runs nothing
	_ = json.Unmarshal(exact["scripts"], &p.Scripts)
	p.Jest, p.Mocha, p.Ava, p.Config = exact["jest"], exact["mocha"], exact["ava"], exact["config"]
	p.Workspaces = exact["workspaces"]
	return p
}

// parts returns the scripts that are called, and the runners' settings without their spacing.
func (p nodePackage) parts(called map[string]bool) (parts []string) {
	for _, name := range slices.Sorted(maps.Keys(called)) {
		parts = append(parts, p.Scripts[name])
	}
	for _, settings := range []json.RawMessage{p.Jest, p.Mocha, p.Ava, p.Config} {
		parts = append(parts, strings.Join(strings.Fields(string(settings)), ""))
	}
	return parts
}

// onlyScriptsDiffer reports whether a file is a package.json that is the same but for its scripts.
func (s Suite) onlyScriptsDiffer(name string) bool {
	rest := func(changed bool) (keys map[string]json.RawMessage) {
		_ = json.Unmarshal([]byte(s.Read(name, changed)), &keys) // what cannot be read differs
		delete(keys, "scripts")
		return keys
	}
	return path.Base(name) == "package.json" && rest(true) != nil && reflect.DeepEqual(rest(false), rest(true))
}
