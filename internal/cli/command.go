package cli

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

// command describes a command. One of package verbs is made from its row there.
//
// Run or Verb is a struct with the defaults, whose tags say where each field is on the command line:
//
//	arg:"[AGENT]"    the next argument, which brackets make optional; a list takes the rest
//	flag:"yes,y"     a flag, and its short form; one called body comes with --body-file
//	help:"a {file}"  the flag's help, with the name of its value in braces
//	split:"commas"   a list's flag takes several values at once
//
// An argument of the type [model.Name] or [model.Ref] is checked before the command runs.
type command struct {
	Group                     verbs.Group
	Use, Short, Long, Example string

	Run   runner
	Verb  verbs.Verb
	Below []command

	NoRepo bool // it does not need the engine opened, and neither do those below it
	NoJSON bool // it has no --json, --jq and --template
	InTurn bool // a confined turn may use it
	Hidden bool
	// Adjust tells cobra what tags cannot.
	Adjust func(a *app, cmd *cobra.Command)
}

type runner interface{ run(a *app) error }

func (a *app) build(c command) *cobra.Command {
	cmd := &cobra.Command{
		Use: c.Use, Short: c.Short, Long: c.Long, Example: c.Example, GroupID: string(c.Group), Hidden: c.Hidden,
	}
	switch {
	case c.Verb != nil:
		bind(a, cmd, c.Verb, func(a *app, verb verbs.Verb) error {
			if preparer, ok := verb.(verbs.Preparer); ok {
				if err := preparer.Prepare(a.Screen); err != nil {
					return err
				}
			}
			return a.Run(verb, a.caller)
		})
	case c.Run != nil:
		bind(a, cmd, c.Run, func(a *app, r runner) error {
			if !c.NoRepo {
				if err := a.open(); err != nil {
					return err
				}
			}
			return r.run(a)
		})
	default:
		cmd.Args, cmd.RunE = arguments(), func(*cobra.Command, []string) error { return cmd.Help() }
	}
	if !c.NoJSON && (c.Below == nil || c.Verb != nil) {
		declare(cmd, reflect.ValueOf(&a.format).Elem())
		// Checked first, or a claim would be taken and its result never shown.
		cmd.PreRunE = func(*cobra.Command, []string) error { return a.checkFormat() }
	}
	for _, below := range c.Below {
		below.NoRepo = c.NoRepo
		cmd.AddCommand(a.build(below))
	}
	if c.Adjust != nil {
		c.Adjust(a, cmd)
	}
	return cmd
}

// bind makes a command fill a copy of the defaults from its command line, and run with a pointer to that.
func bind[T any](a *app, cmd *cobra.Command, defaults T, run func(*app, T) error) {
	options := reflect.New(reflect.TypeOf(defaults))
	options.Elem().Set(reflect.ValueOf(defaults))
	names, fields := declare(cmd, options.Elem())
	cmd.Args = arguments(names...)
	allRepos := declareAllRepos(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		a.Ctx, a.given = cmd.Context(), cmd.Flags().Changed
		for i, field := range list.Head(fields, len(args)) {
			if err := a.setArgument(field, args[i:]); err != nil {
				return err
			}
		}
		filled := options.Interface().(T)
		if *allRepos {
			return a.inAllRepos(filled, args, func(a *app) error { return run(a, filled) })
		}
		return run(a, filled)
	}
}

// setter is a field that reads its own text.
type setter interface{ Set(text string) error }

func (a *app) setArgument(field reflect.Value, rest []string) (err error) {
	switch target := field.Addr().Interface().(type) {
	case *[]string:
		*target = rest
	case *model.Name:
		*target, err = model.ParseName(rest[0])
	case *model.Ref:
		if err = a.open(); err == nil {
			*target, err = a.HomeItem(verbs.Subject(rest[0]))
		}
	case setter:
		err = target.Set(rest[0])
	default:
		field.SetString(rest[0])
	}
	return err
}

var backquotes = strings.NewReplacer("{", "`", "}", "`")

// declare gives a command the flags of a struct, and returns the names and the fields of its arguments.
// Libraries that do this bring their own help and errors, which would not be those of gh.
func declare(cmd *cobra.Command, options reflect.Value) (names []string, fields []reflect.Value) {
	flags := cmd.Flags()
	for _, declared := range reflect.VisibleFields(options.Type()) {
		field, tag := options.FieldByIndex(declared.Index), declared.Tag.Get
		if tag("arg") != "" {
			names, fields = append(names, tag("arg")), append(fields, field)
		}
		name, short, _ := strings.Cut(tag("flag"), ",")
		if name == "" {
			continue
		}
		switch help := backquotes.Replace(tag("help")); target := field.Addr().Interface().(type) {
		case *bool:
			flags.BoolVarP(target, name, short, *target, help)
		case *string:
			flags.StringVarP(target, name, short, *target, help)
		case *verbs.Subject:
			flags.StringVarP((*string)(target), name, short, "", help)
		case *int:
			flags.IntVarP(target, name, short, *target, help)
		case *time.Duration:
			flags.DurationVarP(target, name, short, *target, help)
		case *[]string:
			declareList := flags.StringArrayVarP
			if tag("split") != "" {
				declareList = flags.StringSliceVarP
			}
			declareList(target, name, short, nil, help)
		case setter:
			flags.FuncP(name, short, help, target.Set)
		default:
			panic("no flag can be of the type of --" + name) // any test of this package meets it
		}
		if name == "body" { // a shell would mangle a long text
			flags.FuncP("body-file", "F", "read the body from a `file`, or with - from standard input",
				func(path string) error {
					body, err := verbs.ReadBody(path)
					field.SetString(body)
					return err
				})
			cmd.MarkFlagsMutuallyExclusive("body", "body-file")
		}
	}
	return names, fields
}

// arguments checks their number against their names, of which those in brackets are optional.
func arguments(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(names) > 0 && len(args) >= len(names) && strings.HasSuffix(names[len(names)-1], "...]"):
		case len(args) > len(names) && cmd.Flags().Changed("json"):
			return fmt.Errorf("--json takes no fields and prints them all; to pick one, pass --jq .%s",
				strings.Split(args[len(args)-1], ",")[0])
		case len(args) > len(names):
			return fmt.Errorf("%s does not take the argument %q", cmd.CommandPath(), args[len(names)])
		case len(args) < len(names) && !strings.HasPrefix(names[len(args)], "["):
			return fmt.Errorf("%s needs %s", cmd.CommandPath(), names[len(args)])
		}
		return nil
	}
}
