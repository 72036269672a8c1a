package graphql

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"example.com/gh-wake/internal/sandbox/worldfile"
)

func LoadSchema(path string) (*ast.Schema, error) {
	if path == "" {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the GraphQL schema: %w", err)
	}
	schema, err := parseSchema(&ast.Source{Name: path, Input: string(text)})
	if err == nil && schema.Query == nil {
		err = errors.New("it has no Query type")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is no GraphQL schema; give GitHub's schema.docs.graphql: %w", path, err)
	}
	return schema, nil
}

func parseSchema(source *ast.Source) (*ast.Schema, error) {
	document, err := parser.ParseSchemas(validator.Prelude, source)
	if err != nil {
		return nil, err
	}
	// GitHub deprecates fields that their interfaces do not, which the validator
	// refuses. No directive on a field bears on whether a query is valid.
	for _, definition := range document.Definitions {
		for _, field := range definition.Fields {
			field.Directives = nil
		}
	}
	return validator.ValidateSchemaDocument(document)
}

// rewordings put the validator's findings in GitHub's words, by which a client tells an older server.
var rewordings = map[string]string{
	`^Cannot query field "(\w+)" on type "(\w+)".*`:          fmt.Sprintf(noSuchField, "$1", "$2"),
	`^Unknown fragment "(\w+)".*`:                            "Fragment $1 was used, but not defined",
	`^Cannot spread fragment "(\w+)" within itself.*`:        "Fragment $1 contains an infinite loop",
	`^Variable "(\$\w+)" is not defined.*`:                   "Variable $1 is used but not declared",
	`^Unknown type "(\w+)".*`:                                fmt.Sprintf(noSuchType, "$1"),
	`^Unknown argument "(\w+)" on field "(?:\w+\.)?(\w+)".*`: fmt.Sprintf(noSuchArgument, "$2", "$1"),
}

// validate checks a document against the schema. Without one it still finds undeclared variables, and fragments that
// are missing or contain themselves.
func validate(schema *ast.Schema, document *ast.QueryDocument) (problems gqlerror.List) {
	checks := rules.NewDefaultRules()
	if schema == nil {
		schema = &ast.Schema{}
		checks = rules.NewRules(
			rules.KnownFragmentNamesRule, rules.NoFragmentCyclesRule, rules.NoUndefinedVariablesRule)
	}
	for _, problem := range validator.ValidateWithRules(schema, document, checks) {
		for pattern, words := range rewordings {
			problem.Message = regexp.MustCompile(pattern).ReplaceAllString(problem.Message, words)
		}
		// GitHub lets Issue.state and PullRequest.state share a key, and gh relies on it.
		if !strings.Contains(problem.Message, "return conflicting types") {
			problems = append(problems, problem)
		}
	}
	return problems
}

// arrivals are the fields and types that not every Enterprise Server has, with the x of the 3.x that brought them.
// A type has no owner.
var arrivals = map[string]struct {
	owner string
	since worldfile.Version
}{
	"closedByPullRequestsReferences": {"Issue", 16},
	"parent":                         {"Issue", 16},
	"subIssues":                      {"Issue", 16},
	"subIssuesSummary":               {"Issue", 16},
	"addSubIssue":                    {"Mutation", 16},
	"assignedActors":                 {"Issue", 18},
	"suggestedActors":                {"Repository", 18},
	"blockedBy":                      {"Issue", 19},
	"blocking":                       {"Issue", 19},
	"issueDependenciesSummary":       {"Issue", 19},
	"addBlockedBy":                   {"Mutation", 19},
	"totalBlockedBy":                 {"IssueDependenciesSummary", 20},
	"totalBlocking":                  {"IssueDependenciesSummary", 20},
	"issueField":                     {"ProjectV2SingleSelectField", 23},
	"ProjectV2ItemIssueFieldValue":   {"", 23},
	"IssueFieldSingleSelect":         {"", 23},
	"IssueFieldSingleSelectValue":    {"", 23},
}

const itemQuerySince = 20

const (
	noSuchField    = "Field '%s' doesn't exist on type '%s'"
	noSuchType     = "No such type %s, so it can't be a fragment condition"
	noSuchArgument = "Field '%s' doesn't accept argument '%s'"
)

// unknownIn finds what a selection names and this version lacks. Like GitHub,
// it does not look below such a name. within is the enclosing field or type.
func (op *operation) unknownIn(v worldfile.Version, set ast.SelectionSet, within string) (problems gqlerror.List) {
	for _, selection := range set {
		var name string
		var below ast.SelectionSet
		switch s := selection.(type) {
		case *ast.Field:
			name, below = s.Name, s.SelectionSet
			if name == "items" && s.Arguments.ForName("query") != nil && v.Before(itemQuerySince) {
				problems = append(problems, gqlerror.ErrorPosf(s.Position, noSuchArgument, name, "query"))
			}
		case *ast.InlineFragment:
			name, below = s.TypeCondition, s.SelectionSet
		case *ast.FragmentSpread:
			fragment := op.fragments.ForName(s.Name)
			name, below = fragment.TypeCondition, fragment.SelectionSet
		}
		switch arrival := arrivals[name]; {
		case !v.Before(arrival.since) || name == "parent" && strings.EqualFold(within, "repository"):
			problems = append(problems, op.unknownIn(v, below, name)...)
		case arrival.owner == "":
			problems = append(problems, gqlerror.ErrorPosf(selection.GetPosition(), noSuchType, name))
		default:
			problems = append(problems, gqlerror.ErrorPosf(selection.GetPosition(), noSuchField, name, arrival.owner))
		}
	}
	return problems
}
