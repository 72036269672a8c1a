package doctor

import (
	"fmt"
	"strings"

	"example.com/gh-wake/internal/view"
)

var marks = map[Status]struct{ sign, color string }{
	OK: {"✓", "32"}, Skipped: {"-", "2"}, Warning: {"!", "33"}, Broken: {"✗", "31"},
}

// Print writes a checklist on a terminal, and else a tab-separated line for each finding.
func (r Report) Print(screen view.Screen) error {
	var out strings.Builder
	counts := map[Status]int{}
	for _, f := range r.Findings {
		counts[f.Status]++
		f.Detail, f.Cure = screen.Clock.Reword(f.Detail), screen.Clock.Reword(f.Cure)
		if !screen.Terminal {
			fmt.Fprintf(&out, "%s\t%s\t%s\t%s\n", f.Status, f.Check, f.Detail, f.Cure)
			continue
		}
		mark := marks[f.Status]
		fmt.Fprintf(&out, "%s %-11s %s\n", screen.Paint(mark.color)(mark.sign), f.Check, f.Detail)
		if f.Cure != "" {
			fmt.Fprintf(&out, "%13s → %s\n", "", f.Cure)
		}
	}
	_, err := fmt.Fprint(screen.Out, out.String())
	screen.Remark("%d ok, %d to look at, %d broken. Nothing was changed.", counts[OK], counts[Warning], counts[Broken])
	return err
}
