package cli

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md from the commands' help")

const (
	referencePage = "docs/commands.md"
	rewrite       = "go test ./internal/cli -run TestCommandReference -update"
	generatedMark = "<!-- The rest is generated from the commands' help: " + rewrite + " -->\n"
)

// topics names the page that explains a command.
var topics = map[string]string{
	"init": "quickstart.md", "version": "quickstart.md#upgrading", "doctor": "operating.md", "watch": "operating.md#watching",
	"report": "operating.md#the-report", "answer": "operating.md#questions", "log": "formats.md#events",
	"join": "agents.md", "hooks": "agents.md#agents-that-gh-wake-does-not-start", "brief": "agents.md#briefs",
	"handoff": "agents.md#handoffs", "sunset": "agents.md#handoffs", "mcp": "agents.md#verbs-and-mcp",
	"bridge": "bridge.md", "service": "bridge.md#the-service", "uninstall": "bridge.md#the-service", "action": "actions.md",
	"tick": "rules.md", "hand": "rules.md#bots", "hold": "rules.md#holds", "claim": "rules.md#pulses-and-claims",
	"chain": "chains.md", "plan": "chains.md#plans", "allow": "security.md#protected-paths", "sandbox": "testing.md#the-sandbox",
	"verify": "proof.md", "submit": "proof.md#from-a-turn-to-a-pull-request", "train": "landing.md#the-train", "land": "landing.md",
}

func TestCommandReference(t *testing.T) {
	path := filepath.Join(projectTop, referencePage)
	written, generated, found := strings.Cut(readText(t, path), generatedMark)
	if !found {
		t.Fatalf("%s lacks the line %s", referencePage, generatedMark)
	}
	switch want := reference(new(app).root()); {
	case *update:
		if err := os.WriteFile(path, []byte(written+generatedMark+want), 0o600); err != nil {
			t.Fatal(err)
		}
	case generated != want:
		t.Errorf("%s is stale; run: %s", referencePage, rewrite)
	}
}

func reference(root *cobra.Command) string {
	var index, body strings.Builder
	for _, group := range root.Groups() {
		title := strings.TrimSuffix(group.Title, ":")
		fmt.Fprintf(&body, "\n## %s\n", title)
		var links []string
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID && !cmd.Hidden {
				links = append(links, fmt.Sprintf("[`%s`](#%s)", cmd.Name(), slug(cmd.CommandPath())))
				describe(&body, cmd, "###")
			}
		}
		fmt.Fprintf(&index, "| %s | %s |\n", title, strings.Join(links, ", "))
	}
	return "\n## All commands\n\n| Group | Commands |\n|---|---|\n" + index.String() +
		"\nEach takes these flags:\n" + flagTable(root.PersistentFlags()) + body.String()
}

func describe(page *strings.Builder, cmd *cobra.Command, heading string) {
	fmt.Fprintf(page, "\n%s %s\n\n`%s %s`: %s.", heading, cmd.CommandPath(), cmd.Parent().CommandPath(), cmd.Use, asText(cmd.Short))
	if cmd.LocalFlags().Lookup("json") != nil {
		page.WriteString(" Has `--json`.")
	}
	if topic, has := topics[cmd.Name()]; has && cmd.Parent() == cmd.Root() {
		fmt.Fprintf(page, " [More](%s).", topic)
	}
	page.WriteString("\n")
	if cmd.Long != "" {
		fmt.Fprintf(page, "\n%s\n", asText(cmd.Long))
	}
	page.WriteString(flagTable(cmd.LocalFlags()))
	if cmd.Example != "" {
		fmt.Fprintf(page, "\n```sh%s\n```\n", strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n"))
	}
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			describe(page, sub, heading+"#")
		}
	}
}

// flagTable leaves out the flags that the page's top explains once.
func flagTable(flags *pflag.FlagSet) string {
	var rows strings.Builder
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Hidden || slices.Contains([]string{"json", "jq", "template"}, f.Name) {
			return
		}
		value, usage := pflag.UnquoteUsage(f)
		name := strings.TrimSpace("--" + f.Name + " " + strings.ToUpper(value))
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, f.DefValue) {
			usage += " (default " + f.DefValue + ")"
		}
		cell := strings.NewReplacer("|", `\|`).Replace
		fmt.Fprintf(&rows, "| `%s` | %s |\n", cell(name), cell(asText(usage)))
	})
	if rows.Len() == 0 {
		return ""
	}
	return "\n| Flag | Meaning |\n|---|---|\n" + rows.String()
}

// asText keeps Markdown from reading plain help as markup.
var asText = strings.NewReplacer("<", "&lt;", "*", `\*`).Replace
