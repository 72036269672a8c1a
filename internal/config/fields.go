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
//	form  how its value is written, if its Go type does not say so: one of [textForms] or a case
//	      of [value.as], with [] before it for a list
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
	case textForms[form] != nil:
		field.SetString(parsed(v, textForms[form]))
	default:
		field.Set(reflect.ValueOf(v.as(form)))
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
		*to = v.number(1, maxCount)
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

// textForms are the forms that check a text, and may tidy it.
var textForms = map[string]func(string) (string, error){
	"word":             ParseWord[string],
	"review-bot":       parseReviewBot,
	"branch":           parseBranch,
	"repo-path":        parseRepoPath,
	"protected":        short(parseProtected),
	"file-pattern":     short(parseProtected),
	"title-pattern":    short(release.CheckTitlePattern),
	"granted-path":     ParseGrantedPath,
	"granted-variable": ParseGrantedVariable,
	"granted-host":     ParseGrantedHost,
	"variable":         ParseVariable,
	"checkout-pattern": ParsePattern,
	"webhook":          ParseWebhook,
}

// as reads a value of any other form.
func (v value) as(form string) any {
	switch form {
	case "from-zero":
		return v.number(0, maxCount)
	case "duration-or-off":
		return parsed(v, parseWait)
	case "slots":
		return v.number(1, maxSlots)
	case "shell-line":
		return parsed(v, parseShellLine)
	case "budget":
		return parsed(v, parseBudget)
	case "reports":
		return parsed(v, parseReports)
	case "ci-secrets":
		return parsed(v, ParseCISecrets)
	case "land":
		return parsed(v, parseLand)
	case "arguments":
		return readCommand(v)
	case "command":
		return readCommandLine(v)
	}
	panic("a field has the unknown form " + form)
}
