package config

import (
	"reflect"
	"strings"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/release"
	"example.com/gh-wake/wake/times"
)

// keysOf returns the keys of the struct that target points to. Each is a field with these tags:
//
//	key   its name in the file
//	form  how its value is written, if its Go type does not say so: one of [forms],
//	      with [] before it for a list
//	of    the words that it may be, if it is a choice
func keysOf(target any) keys {
	known, fields := keys{}, reflect.ValueOf(target).Elem()
	for _, field := range reflect.VisibleFields(fields.Type()) {
		if key := field.Tag.Get("key"); key != "" {
			known[key] = func(v value) {
				v.store(fields.FieldByIndex(field.Index), field.Tag.Get("form"), strings.Fields(field.Tag.Get("of")))
			}
		}
	}
	return known
}

func (v value) store(field reflect.Value, form string, choices []string) {
	switch entry, isList := strings.CutPrefix(form, "[]"); {
	case len(choices) > 0:
		field.SetString(choice(v, choices))
	case form == "":
		v.storeByType(field.Addr().Interface())
	case isList:
		items := v.items()
		field.Set(reflect.MakeSlice(field.Type(), len(items), len(items)))
		for i, item := range items {
			item.store(field.Index(i), entry, nil)
		}
	case forms[form] == nil:
		panic("a field has the unknown form " + form)
	default:
		field.Set(forms[form](v).Convert(field.Type()))
	}
}

// storeByType takes any struct that it does not name for a section, with keys of its own.
func (v value) storeByType(field any) {
	switch to := field.(type) {
	case *string:
		*to = v.text()
	case *[]string:
		*to = v.texts()
	case *bool:
		*to = parsed(v, ParseSwitch)
	case *int:
		*to = parsed(v, numberIn(1, maxCount))
	case *time.Duration:
		*to = parsed(v, times.ParseDuration)
	case *model.Name:
		*to = parsed(v, model.ParseName)
	case *model.Repo:
		*to = parsed(v, model.ParseRepo)
	case *model.Login:
		*to = parsed(v, model.ParseLogin)
	case *[]model.Login:
		*to = each(v, model.ParseLogin)
	case *model.Dollars:
		*to = parsed(v, parseDollars)
	case *model.ContextLimit:
		*to = parsed(v, parseContext)
	case *model.ProjectSelector:
		*to = parsed(v, short(release.ParseProjectSelector))
	case *model.Hours:
		*to = readHours(v)
	case *model.Targets:
		*to = readTargets(v)
	case *[]model.Agent:
		*to = readAgents(v)
	case *model.Selection:
		*to = readSelection(v)
	case *[]model.Routine:
		*to = readRoutines(v)
	case *model.Schedule:
		*to = parsed(v, short(parseSchedule))
	case **model.HostedRoute:
		*to = readRoute(v)
	case *[]Subscription:
		*to = readSubscriptions(v)
	case *Adapter:
		*to = choice(v, Adapters())
	case *Awake:
		*to = parsed(v, parseAwake)
	case *Profile:
		*to = parsed(v, ParseProfile)
	case *Network:
		*to = parsed(v, ParseNetwork)
	default:
		v.read(keysOf(field))
	}
}

// forms has a reader for each form.
var forms = map[string]func(value) reflect.Value{
	"word":             textForm(ParseWord[string]),
	"review-bot":       textForm(model.ParseReviewBot),
	"branch":           textForm(parseBranch),
	"repo-path":        textForm(parseRepoPath),
	"protected":        textForm(short(parseProtected)),
	"file-pattern":     textForm(short(parseProtected)),
	"title-pattern":    textForm(short(release.CheckTitlePattern)),
	"granted-path":     textForm(ParseGrantedPath),
	"granted-variable": textForm(ParseGrantedVariable),
	"granted-host":     textForm(ParseGrantedHost),
	"variable":         textForm(ParseVariable),
	"checkout-pattern": textForm(ParsePattern),
	"webhook":          textForm(ParseWebhook),
	"from-zero":        textForm(numberIn(0, maxCount)),
	"slots":            textForm(numberIn(1, maxSlots)),
	"duration-or-off":  textForm(parseWait),
	"shell-line":       textForm(parseShellLine),
	"budget":           textForm(parseBudget),
	"reports":          textForm(parseReports),
	"ci-secrets":       textForm(ParseCISecrets),
	"land":             textForm(parseLand),
	"arguments":        func(v value) reflect.Value { return reflect.ValueOf(readCommand(v)) },
	"command":          func(v value) reflect.Value { return reflect.ValueOf(readCommandLine(v)) },
}

// textForm is a form that is written as a single value.
func textForm[T any](parse func(string) (T, error)) func(value) reflect.Value {
	return func(v value) reflect.Value { return reflect.ValueOf(parsed(v, parse)) }
}
