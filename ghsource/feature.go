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

// oldestServer is the first version of Enterprise Server that has all that gh-wake cannot do without.
const oldestServer = "3.16"

// How long a server is taken to lack a feature. It may be upgraded under a bridge.
const lackMaxAge = time.Hour

// feature is a part of GitHub's schema that a server may lack, and that reads can do without.
type feature struct {
	names   []string // its fields and types
	instead string   // an older field that does for them; without one they are left out
	notice  string   // what a person should know; empty if nothing changes for them
}

var features = []*feature{
	{names: []string{"blockedBy", "issueDependenciesSummary"},
		notice: "this server has no issue dependencies, so only labels and sub-issues hold an issue back; " +
			"they need Enterprise Server 3.19 or later"},
	// It counts open blockers alone, which are those that matter.
	{names: []string{"totalBlockedBy"}, instead: "blockedBy"},
	// Where only users can be assigned, they are all the assignees.
	{names: []string{"assignedActors"}, instead: "assignees"},
	{names: []string{
		"issueField", "ProjectV2ItemIssueFieldValue", "IssueFieldSingleSelect", "IssueFieldSingleSelectValue",
	}},
}

var unknownName = regexp.MustCompile(
	`^Field '(\w+)' doesn't exist on type|^No such type (\w+)|doesn't accept argument '(\w+)'|^(\w+) isn't a defined input type`)

// unknown returns the name that a server does not know, if that is the error.
func (e graphError) unknown() string {
	if match := unknownName.FindStringSubmatch(e.Message); match != nil {
		return cmp.Or(match[1:]...)
	}
	return ""
}

// server is what a client's tokens have learnt of the schema. It is learnt from
// refusals, so a server that has everything is asked nothing extra.
type server struct {
	cloud  bool // github.com or ghe.com
	clock  *clock
	notify func(string)

	mu      sync.Mutex
	lacking map[*feature]time.Time // when it was last refused
}

func (s *server) lacks() (lacking []*feature) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for f, at := range s.lacking {
		if s.clock.now().Sub(at) < lackMaxAge {
			lacking = append(lacking, f)
		}
	}
	return lacking
}

// learn returns the features that a refusal shows to be missing, beyond those that the query left out.
func (s *server) learn(refusal graphErrors, omitted []*feature) (missing []*feature) {
	for _, f := range features {
		named := slices.ContainsFunc(refusal, func(e graphError) bool { return slices.Contains(f.names, e.unknown()) })
		// The cloud has blockers, so there a refusal is a fault, and must not read as "none".
		if !named || slices.Contains(omitted, f) || s.cloud && f.notice != "" {
			continue
		}
		s.mu.Lock()
		_, told := s.lacking[f]
		s.lacking[f] = s.clock.now()
		s.mu.Unlock()
		if missing = append(missing, f); !told && f.notice != "" {
			s.notify(f.notice)
		}
	}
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
func (c *Client) Limitations() (notices []string) {
	for _, f := range c.home.server.lacks() {
		if f.notice != "" {
			notices = append(notices, f.notice)
		}
	}
	return notices
}

// omit rewrites the body of a GraphQL request for a server that lacks some features.
func omit(body []byte, lacking []*feature) ([]byte, error) {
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
	for _, operation := range document.Operations {
		operation.SelectionSet = prune(operation.SelectionSet, lacking)
	}
	var query strings.Builder
	formatter.NewFormatter(&query, formatter.WithIndent("")).FormatQueryDocument(document)
	request.Query = query.String()
	return json.Marshal(request)
}

func prune(set ast.SelectionSet, lacking []*feature) ast.SelectionSet {
	featureOf := func(name string) *feature {
		if i := slices.IndexFunc(lacking, func(f *feature) bool { return slices.Contains(f.names, name) }); i >= 0 {
			return lacking[i]
		}
		return nil
	}
	return slices.DeleteFunc(set, func(selection ast.Selection) bool {
		switch s := selection.(type) {
		case *ast.Field:
			if f := featureOf(s.Name); f != nil {
				s.Name = f.instead // the answer keeps its key, which is the alias
			}
			s.SelectionSet = prune(s.SelectionSet, lacking)
			return s.Name == ""
		case *ast.InlineFragment:
			s.SelectionSet = prune(s.SelectionSet, lacking)
			return featureOf(s.TypeCondition) != nil
		}
		return false
	})
}
