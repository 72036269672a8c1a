package ghsource

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"
)

const (
	// oldestServer is the first version of Enterprise Server that has all that gh-wake cannot do without.
	oldestServer = "3.16"
	// How long a server is taken to lack a feature. It may be upgraded under a bridge.
	lackMaxAge = time.Hour

	noDependencies = "this server has no issue dependencies, so only labels and sub-issues hold an issue back; " +
		"they need Enterprise Server 3.19 or later"
)

// features is a set of the parts of GitHub's schema that Enterprise Server may lack, and that reads can do without.
type features uint

const (
	dependencies features = 1 << iota
	closedBlockers
	botAssignees
	issueFields
)

// optional has the fields and types of each feature.
var optional = map[string]features{
	"blockedBy": dependencies, "issueDependenciesSummary": dependencies,
	"totalBlockedBy": closedBlockers,
	"assignedActors": botAssignees,
	"issueField":     issueFields, "ProjectV2ItemIssueFieldValue": issueFields,
	"IssueFieldSingleSelect": issueFields, "IssueFieldSingleSelectValue": issueFields,
}

// olderFields stand in for some of those. The others are left out of a query.
var olderFields = map[string]string{
	"totalBlockedBy": "blockedBy", // it counts open blockers alone, which are those that matter
	"assignedActors": "assignees",
}

var unknownName = regexp.MustCompile(`^Field '(\w+)' doesn't exist on type|^No such type (\w+)|` +
	`doesn't accept argument '(\w+)'|^(\w+) isn't a defined input type`)

// unknown returns the name that a server does not know, if that is the error.
func (e graphError) unknown() string {
	if match := unknownName.FindStringSubmatch(e.Message); match != nil {
		return cmp.Or(match[1:]...)
	}
	return ""
}

// server is what a client has learnt of the schema. It learns from
// refusals, so a server that has everything is asked nothing extra.
type server struct {
	cloud  bool // github.com or ghe.com
	clock  *clock
	notify func(string)
	told   sync.Once

	mu      sync.Mutex
	lacking features
	until   time.Time
}

func (s *server) lacks() features {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.clock.now().After(s.until) {
		s.lacking = 0
	}
	return s.lacking
}

// learn returns the features that a refusal shows to be missing.
func (s *server) learn(refusal graphErrors) (missing features) {
	for _, e := range refusal {
		missing |= optional[e.unknown()]
	}
	if s.cloud {
		missing &^= dependencies // the cloud has them, so there a refusal is a fault, and must not read as "none"
	} else if missing&dependencies != 0 {
		s.told.Do(func() { s.notify(noDependencies) })
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lacking == 0 {
		s.until = s.clock.now().Add(lackMaxAge)
	}
	s.lacking |= missing
	return missing
}

// tooOld explains a name that the server does not know, and that nothing replaces.
func (s *server) tooOld(e graphError) error {
	if s.cloud {
		return fmt.Errorf("GitHub's schema is not as gh-wake expects (%w); try again later, or run: "+
			"gh extension upgrade wake", e)
	}
	what := e.unknown()
	if what == "parent" || strings.Contains(strings.ToLower(what), "subissue") {
		what = "sub-issues"
	}
	return fmt.Errorf("this server lacks %s (%w); gh-wake needs GitHub Enterprise Server %s or later", what, e,
		oldestServer)
}

// Limitations says what the reads so far have had to do without, each with the version that has it.
func (c *Client) Limitations() []string {
	if c.home.server.lacks()&dependencies == 0 {
		return nil
	}
	return []string{noDependencies}
}

// omitFrom takes the features out of the body of a GraphQL request.
func (f features) omitFrom(body []byte) ([]byte, error) {
	var request struct {
		Query     string          `json:"query"`
		Variables json.RawMessage `json:"variables,omitempty"`
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return nil, err
	}
	document, err := parser.ParseQuery(&ast.Source{Input: request.Query})
	if err != nil {
		return nil, err
	}
	f.prune(&document.Operations[0].SelectionSet)
	var query strings.Builder
	formatter.NewFormatter(&query, formatter.WithIndent("")).FormatQueryDocument(document)
	request.Query = query.String()
	return json.Marshal(request)
}

func (f features) prune(set *ast.SelectionSet) {
	*set = slices.DeleteFunc(*set, func(selection ast.Selection) bool {
		switch s := selection.(type) {
		case *ast.Field:
			if f.prune(&s.SelectionSet); f&optional[s.Name] != 0 {
				s.Name = olderFields[s.Name] // the answer keeps its key, which is the alias
			}
			return s.Name == ""
		case *ast.InlineFragment:
			f.prune(&s.SelectionSet)
			return f&optional[s.TypeCondition] != 0
		}
		return false
	})
}
