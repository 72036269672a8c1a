package cli

import (
	"bytes"
	"encoding/json"
	"errors"

	"example.com/gh-wake/wake/fault"
	"github.com/cli/go-gh/v2/pkg/asciisanitizer"
	"github.com/cli/go-gh/v2/pkg/jq"
	"github.com/cli/go-gh/v2/pkg/jsonpretty"
	"github.com/cli/go-gh/v2/pkg/template"
	"github.com/itchyny/gojq"
	"golang.org/x/text/transform"
)

// format is how a result is to be printed.
type format struct {
	JSON     bool   `flag:"json" help:"print the result as JSON"`
	JQ       string `flag:"jq,q" help:"filter the JSON with a jq {expression}"`
	Template string `flag:"template,t" help:"format the JSON with a Go {template}"`
}

func (f format) wanted() bool { return f.JSON || f.JQ != "" || f.Template != "" }

func (a *app) checkFormat() error {
	switch f := a.format; {
	case f.JQ != "" && f.Template != "":
		return fault.Misused.Errorf("pass either --jq or --template, not both")
	case f.JQ != "":
		query, err := gojq.Parse(f.JQ)
		if err == nil {
			_, err = gojq.Compile(query, gojq.WithEnvironLoader(func() []string { return nil }))
		}
		if err != nil {
			return fault.Misused.Errorf("--jq is no valid expression: %w", err)
		}
	case f.Template != "":
		if err := template.New(a.Screen.Out, 0, false).Parse(f.Template); err != nil {
			return fault.Misused.Errorf("--template is no valid template: %w", err)
		}
	}
	return nil
}

// ifNone explains an empty table. JSON needs no such remark.
func (a *app) ifNone(rows int, format string, args ...any) {
	if rows == 0 && !a.format.wanted() {
		a.Screen.Remark(format, args...)
	}
}

// print writes a result as JSON where that was asked for, and else calls plain.
func (a *app) print(result any, plain func() error) error {
	if !a.format.wanted() {
		return plain()
	}
	// As in gh, control characters become visible, or --jq would hand them to the terminal.
	var data bytes.Buffer
	inert := transform.NewWriter(&data, &asciisanitizer.Sanitizer{JSON: true})
	encoder := json.NewEncoder(inert)
	encoder.SetEscapeHTML(false)
	if err := errors.Join(encoder.Encode(result), inert.Close()); err != nil {
		return err
	}
	out := a.Screen.Out
	switch {
	case a.format.JQ != "":
		return jq.Evaluate(&data, out, a.format.JQ)
	case a.format.Template != "":
		t := template.New(out, max(a.Screen.Width, 80), a.Screen.Color)
		if err := t.Parse(a.format.Template); err != nil {
			return err
		}
		if err := t.Execute(&data); err != nil {
			return err
		}
		return t.Flush()
	case a.Screen.Terminal:
		return jsonpretty.Format(out, &data, "  ", a.Screen.Color)
	}
	_, err := data.WriteTo(out)
	return err
}
