package train_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/train"
)

// letters is a track on which each pull request is a letter, and a commit is the sorted letters that it has.
type letters struct {
	conflict, fail []string // each a set of letters that cannot be together
	flaky          map[string]int
	passed         map[string]bool
	ran            []string // the distinct trees, in order
	named          string   // the file that a failure names
}

func hasAll(commit, set string) bool { return strings.Trim(set, commit) == "" }

func (l *letters) Couple(onto string, car model.Car) (string, []string) {
	all := []byte(onto + car.Head)
	slices.Sort(all)
	for _, set := range l.conflict {
		if strings.Contains(set, car.Head) && hasAll(string(all), set) {
			return "", []string{"shared"}
		}
	}
	return string(all), nil
}

func (l *letters) Touches(car model.Car) []string { return []string{"shared", car.Head + ".go"} }

func (l *letters) Known(commit string) bool { return l.passed[commit] }

func (l *letters) Run(commit string, fresh bool) *model.Failure {
	if l.passed[commit] && !fresh {
		return nil
	} else if !slices.Contains(l.ran, commit) {
		l.ran = append(l.ran, commit)
	}
	l.flaky[commit]--
	l.passed[commit] = l.flaky[commit] < 0 && !slices.ContainsFunc(l.fail, func(set string) bool { return hasAll(commit, set) })
	if l.passed[commit] {
		return nil
	}
	return &model.Failure{How: "failed", Output: l.named}
}

func pull(letter string) model.Ref { return model.Ref{Repo: "acme/app", Number: int(letter[0])} }

// build takes cars as in "a b:a c", where b stands on a, and R is a repair. Each has passed alone.
func (l *letters) build(text string, mending ...model.Collision) (train.Result, string) {
	if l.passed = map[string]bool{}; l.flaky == nil {
		l.flaky = map[string]int{}
	}
	var cars []model.Car
	for word := range strings.FieldsSeq(text) {
		name, needs, _ := strings.Cut(word, ":")
		cars = append(cars, model.Car{
			Tip: model.Tip{Pull: pull(name), Head: name}, Change: name, Repair: name == "R",
			Needs: list.Map(strings.Split(needs, ""), pull),
		})
		l.passed[name] = needs == "" && !slices.Contains(l.fail, name) && !slices.Contains(l.fail, "")
	}
	result := train.Build(l, "", cars, mending)
	said := result.Commits[len(result.Commits)-1]
	for _, c := range result.Collisions {
		said += fmt.Sprintf(" %s>%s", c.Change, strings.Join(list.Map(c.With, func(t model.Tip) string { return t.Head }), ""))
		if !c.Behind.IsZero() {
			said += fmt.Sprintf("(behind %c)", c.Behind.Number)
		}
	}
	if result.Unblamed != nil {
		said += "nobody is blamed"
	}
	return result, said
}

func TestWhoBoardsAndWhoYields(t *testing.T) {
	for name, test := range map[string]struct {
		track      letters
		cars, want string
	}{
		"all green":                      {letters{}, "a b c", "abc"},
		"the later one yields":           {letters{conflict: []string{"ac"}}, "c b a", "bc a>c"},
		"with all that stands on it":     {letters{conflict: []string{"ab"}}, "a b c:b d", "ad b>a"},
		"a conflict with the base":       {letters{conflict: []string{"b"}}, "a b c", "ac b>"},
		"one at a time in one place":     {letters{conflict: []string{"ab", "ac", "bc"}}, "a b c", "a b>a c>a(behind b)"},
		"a pair that fails together":     {letters{fail: []string{"be"}}, "a b c d e f", "abcdf e>b"},
		"two such pairs":                 {letters{fail: []string{"ac", "df"}}, "a b c d e f", "abde c>a f>d"},
		"it fails on the newest base":    {letters{fail: []string{"c"}}, "a b c d", "abd c>"},
		"the first fails":                {letters{fail: []string{"a"}}, "a b c", "bc a>"},
		"it takes three":                 {letters{fail: []string{"acd"}}, "a b c d", "abc d>abc"},
		"not what it stands on":          {letters{fail: []string{"ac"}}, "a b c:b", "ab c>a"},
		"a flake blames nobody":          {letters{flaky: map[string]int{"abc": 1}}, "a b c", "abc"},
		"nor does one that lasts longer": {letters{flaky: map[string]int{"abc": 2}}, "a b c", "abc"},
		"a flake misleads the search":    {letters{fail: []string{"cd"}, flaky: map[string]int{"ab": 1}}, "a b c d", "abc d>c"},
		"nothing passes":                 {letters{fail: []string{""}}, "a b c", "nobody is blamed"},
	} {
		if _, got := test.track.build(test.cars); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestOneThatIsBeingMendedIsWaitedFor(t *testing.T) {
	track := letters{conflict: []string{"ac"}}
	if _, got := track.build("a c", model.Collision{Pull: pull("b"), Paths: []string{"shared"}}); got != "a c>a(behind b)" {
		t.Errorf("got %q", got)
	}
}

const sixteen = "a b c d e f g h i j k l m n o p"

// worstOfSixteen returns the most trees that any pair among 16 costs: to find its culprit and board the rest, and then to
// name the other.
func worstOfSixteen(t testing.TB, named bool) (boarding, naming int) {
	names := strings.Fields(sixteen)
	for i, culprit := range names {
		for _, other := range names[:i] {
			track := letters{fail: []string{other + culprit}}
			if named {
				track.named = "at " + other + ".go:3"
			}
			rest := strings.ReplaceAll(strings.Join(names, ""), culprit, "")
			if _, got := track.build(sixteen); got != rest+" "+culprit+">"+other {
				t.Fatalf("with %s and %s: got %q", other, culprit, got)
			}
			found := len(list.Only(track.ran, func(tree string) bool {
				return tree == rest || strings.HasPrefix(strings.Join(names, ""), tree)
			}))
			boarding, naming = max(boarding, found), max(naming, len(track.ran)-found)
		}
	}
	return boarding, naming
}

func TestTheCostOfBoarding(t *testing.T) {
	var green letters
	if green.build(sixteen); len(green.ran) != 1 {
		t.Errorf("16 green pull requests took the trees %q", green.ran)
	}
	if boarding, naming := worstOfSixteen(t, false); boarding > 6 || naming > 5 {
		t.Errorf("a culprit among 16 took %d trees, and naming the other %d", boarding, naming)
	}
	if _, naming := worstOfSixteen(t, true); naming > 1 {
		t.Errorf("naming the other took %d trees, although the failure names its file", naming)
	}
}

func BenchmarkBoarding(b *testing.B) {
	var boarding, naming int
	var green letters
	for b.Loop() {
		green = letters{}
		green.build(sixteen)
		boarding, naming = worstOfSixteen(b, false)
	}
	b.ReportMetric(float64(len(green.ran)), "trees-green")
	b.ReportMetric(float64(boarding), "trees-culprit")
	b.ReportMetric(float64(naming), "trees-partner")
}

func TestAnyTrainPassesAndEachCollisionIsReal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func() (sets []string) {
		for range random.IntN(4) {
			order := random.Perm(16)
			sets = append(sets, string(rune('a'+order[0]))+string(rune('a'+order[1])))
		}
		return sets
	}
	for range 500 {
		track := letters{conflict: some(), fail: some()}
		result, said := track.build(sixteen)
		bad := func(commit string) bool {
			return slices.ContainsFunc(slices.Concat(track.conflict, track.fail), func(set string) bool { return hasAll(commit, set) })
		}
		head := result.Commits[len(result.Commits)-1]
		if bad(head) || !track.passed[head] || len(result.Cars)+len(result.Collisions) != 16 {
			t.Fatalf("%v and %v give %s", track.conflict, track.fail, said)
		}
		for _, c := range result.Collisions {
			with := strings.Join(list.Map(c.With, func(t model.Tip) string { return t.Head }), "")
			if !bad(with+c.Change) || !hasAll(head, with) || with > c.Change {
				t.Fatalf("%v and %v give %s", track.conflict, track.fail, said)
			}
		}
	}
}
