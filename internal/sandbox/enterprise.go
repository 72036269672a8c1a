package sandbox

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// serverVersion is the x of Enterprise Server 3.x, and zero for GitHub's cloud, which has everything.
type serverVersion int

func parseServerVersion(text string) (serverVersion, error) {
	if text == "" {
		return 0, nil
	}
	digits, ok := strings.CutPrefix(text, "3.")
	minor, err := strconv.Atoi(digits)
	if !ok || err != nil || minor < 14 {
		return 0, fmt.Errorf("enterprise is %q; use a version of Enterprise Server from 3.14 on, such as 3.19", text)
	}
	return serverVersion(minor), nil
}

func (v serverVersion) before(other serverVersion) bool { return v != 0 && v < other }

const (
	subIssuesSince    serverVersion = 16
	dependenciesSince serverVersion = 19
	itemQuerySince    serverVersion = 20
	runDetailsSince   serverVersion = 21
	issueFieldsSince  serverVersion = 23
)

// arrivals are the fields and types that not every version has. A type has no owner.
var arrivals = map[string]struct {
	owner string
	since serverVersion
}{
	"closedByPullRequestsReferences": {"Issue", 16},
	"parent":                         {"Issue", subIssuesSince},
	"subIssues":                      {"Issue", subIssuesSince},
	"subIssuesSummary":               {"Issue", subIssuesSince},
	"addSubIssue":                    {"Mutation", subIssuesSince},
	"assignedActors":                 {"Issue", 18},
	"suggestedActors":                {"Repository", 18},
	"blockedBy":                      {"Issue", dependenciesSince},
	"blocking":                       {"Issue", dependenciesSince},
	"issueDependenciesSummary":       {"Issue", dependenciesSince},
	"addBlockedBy":                   {"Mutation", dependenciesSince},
	"totalBlockedBy":                 {"IssueDependenciesSummary", 20},
	"totalBlocking":                  {"IssueDependenciesSummary", 20},
	"issueField":                     {"ProjectV2SingleSelectField", issueFieldsSince},
	"ProjectV2ItemIssueFieldValue":   {"", issueFieldsSince},
	"IssueFieldSingleSelect":         {"", issueFieldsSince},
	"IssueFieldSingleSelectValue":    {"", issueFieldsSince},
}

const (
	noSuchField    = "Field '%s' doesn't exist on type '%s'"
	noSuchType     = "No such type %s, so it can't be a fragment condition"
	noSuchArgument = "Field '%s' doesn't accept argument '%s'"
)

// unknownIn finds what a selection names and this version lacks. Like GitHub,
// it does not look below such a name. within is the enclosing field or type.
func (v serverVersion) unknownIn(op *operation, set ast.SelectionSet, within string) (problems gqlerror.List) {
	for _, selection := range set {
		var name string
		var below ast.SelectionSet
		switch s := selection.(type) {
		case *ast.Field:
			name, below = s.Name, s.SelectionSet
			if name == "items" && s.Arguments.ForName("query") != nil && v.before(itemQuerySince) {
				problems = append(problems, gqlerror.ErrorPosf(s.Position, noSuchArgument, name, "query"))
			}
		case *ast.InlineFragment:
			name, below = s.TypeCondition, s.SelectionSet
		case *ast.FragmentSpread:
			fragment := op.fragments.ForName(s.Name)
			name, below = fragment.TypeCondition, fragment.SelectionSet
		}
		switch arrival := arrivals[name]; {
		case !v.before(arrival.since) || name == "parent" && strings.EqualFold(within, "repository"):
			problems = append(problems, v.unknownIn(op, below, name)...)
		case arrival.owner == "":
			problems = append(problems, gqlerror.ErrorPosf(selection.GetPosition(), noSuchType, name))
		default:
			problems = append(problems, gqlerror.ErrorPosf(selection.GetPosition(), noSuchField, name, arrival.owner))
		}
	}
	return problems
}

// lacksRoute reports whether a route's pattern is newer than this version.
func (v serverVersion) lacksRoute(pattern string) bool {
	return strings.Contains(pattern, "/dependencies/") && v.before(dependenciesSince) ||
		(strings.Contains(pattern, "/sub_issue") || strings.HasSuffix(pattern, "/parent")) && v.before(subIssuesSince)
}
