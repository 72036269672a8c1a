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
	"github.com/spf13/cobra"
	"golang.org/x/text/transform"
)

// format is how a result is to be printed.
type format struct {
	json         bool
	jq, template string
}

func (f format) wanted() bool { return f.json || f.jq != "" || f.template != "" }

// withFormats gives a command --json, --jq and --template.
func (a *app) withFormats(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&a.format.json, "json", false, "print the result as JSON")
	cmd.Flags().StringVarP(&a.format.jq, "jq", "q", "", "filter the JSON with a jq `expression`")
	cmd.Flags().StringVarP(&a.format.template, "template", "t", "", "format the JSON with a Go `template`")
	// Checked first, or a claim would be taken and its result never shown.
	cmd.PreRunE = func(*cobra.Command, []string) error { return a.checkFormat() }
	return cmd
}

func (a *app) checkFormat() error {
	switch f := a.format; {
	case f.jq != "" && f.template != "":
		return fault.Misused.Errorf("pass either --jq or --template, not both")
	case f.jq != "":
		query, err := gojq.Parse(f.jq)
		if err == nil {
			_, err = gojq.Compile(query, gojq.WithEnvironLoader(func() []string { return nil }))
		}
		if err != nil {
			return fault.Misused.Errorf("--jq is no valid expression: %w", err)
		}
	case f.template != "":
		if err := template.New(a.screen.Out, 0, false).Parse(f.template); err != nil {
			return fault.Misused.Errorf("--template is no valid template: %w", err)
		}
	}
	return nil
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
	out := a.screen.Out
	switch {
	case a.format.jq != "":
		return jq.Evaluate(&data, out, a.format.jq)
	case a.format.template != "":
		t := template.New(out, max(a.screen.Width, 80), a.screen.Color)
		if err := t.Parse(a.format.template); err != nil {
			return err
		}
		if err := t.Execute(&data); err != nil {
			return err
		}
		return t.Flush()
	case a.screen.Terminal:
		return jsonpretty.Format(out, &data, "  ", a.screen.Color)
	}
	_, err := data.WriteTo(out)
	return err
}
