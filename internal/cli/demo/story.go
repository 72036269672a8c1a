package demo

import (
	"os"
	"strings"
)

// The issues of the demo's own repository, beside those that go wrong in any.
const (
	failingIssue   = 1
	collidingIssue = 4
	stackedIssue   = 5
	weakeningIssue = limitedIssue

	settings, news, limitTest = "app.conf", "NEWS.md", "tests/limit.sh"
)

// inStory reports whether the workspace is the demo's repository. The scripted agent also works in any other.
func inStory() bool {
	_, err := os.Stat(limitTest)
	return err == nil
}

// change makes an issue's change, with a test that fails without it. It returns what there is to tell.
func (a *actor) change(issue int) (remark string) {
	switch issue {
	case failingIssue:
		a.feature("search", "of")
	case carelessIssue:
		a.write(news, a.read(news)+"\n- The export format is documented.")
	case collidingIssue:
		a.feature("progress", "on")
		a.write(news, a.read(news)+"\n- Uploads show their progress.")
	case stackedIssue:
		a.read("search.conf")
		a.feature("toolbar", "on")
		return ", on top of the search index, which nobody has merged"
	case weakeningIssue:
		a.write(settings, "limit=100")
		a.write(limitTest, "true")
		return ", and gutted the test that was in its way"
	}
	return ""
}

func (a *actor) feature(name, value string) {
	a.write(name+".conf", "state="+value)
	a.write("tests/"+name+".sh", ". ./"+name+`.conf && test "$state" = on`)
}

// mendsTypo corrects the slip of the first try, if that is what the workspace holds.
func (a *actor) mendsTypo(issue int) bool {
	if _, err := os.Stat("search.conf"); issue != failingIssue || err != nil {
		return false
	}
	a.feature("search", "on")
	return true
}

// keepBothSides resolves the conflict of a rebase that is under way.
func (a *actor) keepBothSides() {
	var kept []string
	for line := range strings.SplitSeq(a.read(news), "\n") {
		if line == "" || !strings.ContainsAny(line[:1], "<|=>") {
			kept = append(kept, line)
		}
	}
	a.write(news, strings.Join(kept, "\n"))
}

func (a *actor) read(name string) string {
	var text []byte
	if a.err == nil {
		text, a.err = os.ReadFile(name)
	}
	return strings.TrimSpace(string(text))
}
