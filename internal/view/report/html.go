package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
)

//go:embed page.html
var page string

// HTML writes the report as one page, which has no script and loads nothing.
func (r Report) HTML(out io.Writer) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"period": r.period, "figures": r.figures, "clock": r.clock, "ticks": r.ticks, "url": r.ItemURL,
		"text": prose.OneLine, "spent": spent, "records": r.records, "state": stateOf, "tree": r.tree,
		"command": r.landCommand, "reason": r.reason, "why": r.why,
		"title":  func(item model.Ref) string { return prose.OneLine(r.Night.Titles[item]) },
		"lines":  func(text string) []string { return strings.Split(text, "\n") },
		"states": func() []state { return states },
		"took":   func(from, to time.Time) string { return times.Short(to.Sub(from)) },
		"percent": func(from, to time.Time) string {
			return fmt.Sprintf("%.3f", 100*to.Sub(from).Seconds()/r.length().Seconds())
		},
	}).Parse(page)
	if err != nil {
		return err
	}
	return t.Execute(out, r)
}

// ticks returns evenly spaced times for the axis: as many as a phone has room for.
func (r Report) ticks() (ticks []time.Time) {
	gaps := time.Duration(4)
	if r.length() > 24*time.Hour {
		gaps = 2
	}
	for i := range gaps + 1 {
		ticks = append(ticks, r.Night.From.Add(r.length()/gaps*i))
	}
	return ticks
}
