package config

import (
	"cmp"
	"reflect"
	"strings"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/release"
	"example.com/gh-wake/wake/times"
)

// keysOf returns the keys of the struct that target points to. Each is a field with these tags:
//
//	key   its name in the file
//	form  how its value is written, if its Go type does not say so: a case of [value.as], or []CASE for a list
//	of    the words that it may be, if it is a choice
func keysOf(target any) keys {
	known, fields := keys{}, reflect.ValueOf(target).Elem()
	for _, field := range reflect.VisibleFields(fields.Type()) {
		if key := field.Tag.Get("key"); key != "" {
			known[key] = func(v value) {
				v.store(fields.FieldByIndex(field.Index), formOf(field), strings.Fields(field.Tag.Get("of")))
			}
		}
	}
	return known
}

func formOf(field reflect.StructField) string {
	return cmp.Or(field.Tag.Get("form"), field.Type.String())
}

func (v value) store(field reflect.Value, form string, choices []string) {
	if len(choices) > 0 {
		field.SetString(choice(v, choices))
	} else if read := v.as(form); read != nil {
		field.Set(reflect.ValueOf(read).Convert(field.Type()))
	} else if entry, isList := strings.CutPrefix(form, "[]"); isList {
		items := v.items()
		field.Set(reflect.MakeSlice(field.Type(), len(items), len(items)))
		for i, item := range items {
			item.store(field.Index(i), entry, nil)
		}
	} else {
		v.read(keysOf(field.Addr().Interface()))
	}
}

// as reads a value of one form. It returns nil for a form that is a list or a section.
func (v value) as(form string) any {
	switch form {
	case "string":
		return v.text()
	case "[]string":
		return v.texts()
	case "bool":
		return parsed(v, ParseSwitch)
	case "int":
		return v.number(1, maxCount)
	case "from-zero":
		return v.number(0, maxCount)
	case "slots":
		return v.number(1, maxSlots)
	case "time.Duration":
		return parsed(v, times.ParseDuration)
	case "word":
		return parsed(v, ParseWord[string])
	case "branch":
		return parsed(v, parseBranch)
	case "budget":
		return parsed(v, parseBudget)
	case "repo-path":
		return parsed(v, parseRepoPath)
	case "protected":
		return parsed(v, short(parseProtected))
	case "title-pattern":
		return parsed(v, short(release.CheckTitlePattern))
	case "reports":
		return parsed(v, parseReports)
	case "ci-secrets":
		return parsed(v, ParseCISecrets)
	case "model.Name":
		return parsed(v, model.ParseName)
	case "model.Repo":
		return parsed(v, model.ParseRepo)
	case "model.Login":
		return parsed(v, model.ParseLogin)
	case "model.Dollars":
		return parsed(v, parseDollars)
	case "model.ContextLimit":
		return parsed(v, parseContext)
	case "model.ProjectSelector":
		return parsed(v, short(release.ParseProjectSelector))
	case "model.Hours":
		return readHours(v)
	case "model.Targets":
		return readTargets(v)
	case "[]model.Agent":
		return readAgents(v)
	case "*model.HostedRoute":
		return readRoute(v)

	// The machine's config has these.
	case "[]config.Subscription":
		return readSubscriptions(v)
	case "config.Adapter":
		return choice(v, Adapters())
	case "config.Profile":
		return choice(v, Profiles())
	case "config.Network":
		return parsed(v, ParseNetwork)
	case "arguments":
		return readCommand(v)
	case "command":
		return readCommandLine(v)
	case "granted-path":
		return parsed(v, ParseGrantedPath)
	case "granted-variable":
		return parsed(v, ParseGrantedVariable)
	case "granted-host":
		return parsed(v, ParseGrantedHost)
	case "variable":
		return parsed(v, ParseVariable)
	case "checkout-pattern":
		return parsed(v, ParsePattern)
	case "webhook":
		return parsed(v, ParseWebhook)
	}
	return nil
}
