package cli

import (
	"errors"
	"regexp"
	"strconv"

	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

func (a *app) readCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use:   "read [ITEM]",
		Short: "Read an issue or pull request as an agent may see it",
		Long: `Shows an item of this repository or its board, with its threads and the logs of its failed checks.
Strangers' words, and text that GitHub does not show, are left out and counted.`,
		Example: `  gh wake read 12
  gh wake read --as ada`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.verb(cmd.Context(), verbs.Read{Item: verbs.Subject(first(args))})
		},
	})
}

func (a *app) sayCommand() *cobra.Command {
	var say verbs.Say
	cmd := &cobra.Command{
		Use:   "say TEXT",
		Short: "Comment on an agent's item, or answer a review thread",
		Long: "The comment is marked as the agent's. No command, " +
			"closing keyword or mention of a person in it acts.\nWith - the text is read from standard input.",
		Example: `  gh wake say "The cache is keyed by size too" --as ada
  gh wake say "Renamed" --thread rc1234 --as ada`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if say.Text = args[0]; say.Text == "-" {
				if say.Text, err = readBody("-"); err != nil {
					return err
				}
			}
			return a.verb(cmd.Context(), say)
		},
	}
	cmd.Flags().StringVar(&say.Thread, "thread", "", "answer the comment on the diff with this `id`, as read shows it")
	return a.aboutFlag(cmd, &say.About)
}

func (a *app) askCommand() *cobra.Command {
	var ask verbs.Ask
	cmd := &cobra.Command{
		Use:     "ask TEXT",
		Short:   "Ask a person, and give up the turn",
		Long:    "Posts one question on the agent's item. The work is kept, and a writer's reply sets it going again.",
		Example: `  gh wake ask "Which format should the export have?" --option JSON --option CSV --as ada`,
		RunE:    runVerb(a, &ask, &ask.Text),
	}
	cmd.Flags().StringArrayVar(&ask.Options, "option", nil, "an answer that the person may choose, as `text`")
	return a.aboutFlag(cmd, &ask.About)
}

var findingPattern = regexp.MustCompile(`(?s)^(.+?):(?:(\d{1,9}):\s*|\s+)(\S.*)$`)

func (a *app) reviewCommand() *cobra.Command {
	var review verbs.Review
	var approve, requestChanges bool
	cmd := &cobra.Command{
		Use:   "review {--approve | --request-changes}",
		Short: "Give an agent's verdict on the pull request that it reviews",
		Long: "The verdict is on the commit that the agent was given. " +
			"Under a person's login it is a comment, and never their approval.",
		Example: `  gh wake review --approve --body "The new test fails without the change" --as bo
  gh wake review --request-changes --finding "cache.go:41: the key leaves out the size" --as bo`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if approve == requestChanges {
				return fault.Misused.Errorf("pass either --approve or --request-changes")
			}
			if review.Verdict = model.RequestChanges; approve {
				review.Verdict = model.Approve
			}
			return a.verb(cmd.Context(), review)
		},
	}
	cmd.Flags().BoolVar(&approve, "approve", false, "it can be merged as it is")
	cmd.Flags().BoolVar(&requestChanges, "request-changes", false, "it needs changes")
	cmd.Flags().Func("finding", "a fault at its place, as `FILE:LINE: TEXT`", func(text string) error {
		match := findingPattern.FindStringSubmatch(text)
		if match == nil {
			return errors.New(`write it like "cache.go:41: the key leaves out the size"`)
		}
		line, _ := strconv.Atoi(match[2]) // without one, it is about the whole file
		review.Findings = append(review.Findings, verbs.Finding{Path: match[1], Line: line, Text: match[3]})
		return nil
	})
	bodyFlags(cmd, &review.Body, "what was checked and found, as `text`")
	return a.aboutFlag(cmd, &review.About)
}

func (a *app) fileCommand() *cobra.Command {
	var file verbs.File
	cmd := &cobra.Command{
		Use:     "file --title TEXT",
		Short:   "Open a follow-up or a sub-issue of an agent's item",
		Long:    "A turn may file five. No agent is given such an issue until a person vouches for it.",
		Example: `  gh wake file --title "Expire cached avatars" --body "Nothing removes old ones" --blocked-by 12 --as ada`,
		Args:    arguments(),
		RunE:    runVerb(a, &file),
	}
	cmd.Flags().StringVar(&file.Title, "title", "", "its title, as `text`")
	cmd.Flags().BoolVar(&file.SubIssue, "sub-issue", false, "make it a part of the agent's item")
	cmd.Flags().Func("blocked-by", "an `item` that must be done first", func(item string) error {
		file.BlockedBy = append(file.BlockedBy, verbs.Subject(item))
		return nil
	})
	bodyFlags(cmd, &file.Body, "what is to be done, as `text`")
	return a.aboutFlag(cmd, &file.About)
}
