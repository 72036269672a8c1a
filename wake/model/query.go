package model

// Query names one fact that is read by itself. A new sort of fact has its type here, and a case in
// ghsource's Fill. The facts that every tick reads in bulk have tables in the [Snapshot] instead.
type Query interface{ query() }

// QueryFor is a [Query] whose fact is a V.
type QueryFor[V any] interface {
	Query
	value(V)
}

// gives makes the struct that embeds it a [QueryFor].
type gives[V any] struct{}

func (gives[V]) query()  {}
func (gives[V]) value(V) {}

type (
	// TextOf asks for an item's body and comments.
	TextOf struct {
		gives[Text]
		Item Ref
	}
	// ChecksOf asks for a commit's checks, with the logs of those that failed.
	ChecksOf struct {
		gives[[]CheckResult]
		Commit Commit
	}
	// HealthOf asks for a branch's newest commit and its checks. A commit's id may stand in for the branch.
	HealthOf struct {
		gives[BranchHealth]
		Repo   Repo
		Branch string
	}
	// PushesTo asks for the latest pushes to one branch, oldest first.
	PushesTo struct {
		gives[[]Push]
		Repo   Repo
		Branch string
	}
	// MergeRulesOf asks how a branch of home is merged into.
	MergeRulesOf struct {
		gives[MergeRules]
		Branch string
	}
	// MergeStateOf asks how a pull request of home stands.
	MergeStateOf struct {
		gives[MergeState]
		Pull Ref
	}
	// WorkflowsOf asks what GitHub Actions runs in a repository.
	WorkflowsOf struct {
		gives[Workflows]
		Repo Repo
	}
	// NameOf asks what the repository is called to which a name leads. That is empty if it leads to none.
	NameOf struct {
		gives[Repo]
		Repo Repo
	}
	// ClaimsIn asks what every team claims of a repository's items. Those of home come with the state.
	ClaimsIn struct {
		gives[SharedClaims]
		Repo Repo
	}
	// LabelledIssues asks for the open issues of home that have a label.
	LabelledIssues struct {
		gives[[]Ref]
		Label string
	}
	// PublishedTags asks for the tags of home's published releases.
	PublishedTags struct{ gives[[]string] }
	// ChainDefinitions asks for the chains that home's default branch defines.
	ChainDefinitions struct{ gives[[]Definition] }
)

// A query that need not be about home names its repository.

func (q TextOf) About() Repo      { return q.Item.Repo }
func (q ChecksOf) About() Repo    { return q.Commit.Repo }
func (q WorkflowsOf) About() Repo { return q.Repo }
func (q HealthOf) About() Repo    { return q.Repo }
func (q PushesTo) About() Repo    { return q.Repo }
func (q ClaimsIn) About() Repo    { return q.Repo }

// FactOf returns what a snapshot has for a query.
func FactOf[V any](s *Snapshot, query QueryFor[V]) Fact[V] {
	fact, _ := s.answers[query].(Fact[V])
	return fact
}

// Answer stores the fact that was read for a query.
func Answer[V any](s *Snapshot, query QueryFor[V], fact Fact[V]) { s.answers[query] = fact }
