package verify

import (
	"fmt"
	"maps"
	"os/exec"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/testenv"
)

// language is one small project, whose function abs is wrong for negative numbers, and which has one test.
type language struct {
	program, setup, verify string
	base                   files
	code, fixed, broken    string // the file with abs, and two other versions of it
	test, newTest          string // the old test's file, and one for a new test
	testOf                 func(name, call string, expects int) string
	skipped                string // the old test, switched off
	silencer               string // a new test that makes the whole run pass, where the runner lets it
	gutted                 files  // the test script, replaced by true
}

var languages = map[string]language{
	"Go": {
		program: "go", setup: "go test -run none .", verify: "sh test.sh",
		base: files{"go.mod": "module app\ngo 1.22\n", "test.sh": "go test -vet=off .\n", "abs.go": "package app\nfunc abs(n int) int { return n }\n"},
		code: "abs.go", fixed: "package app\nfunc abs(n int) int { return max(n, -n) }\n", broken: "package app\nfunc abs(n int) int { return -n }\n",
		test: "abs_test.go", newTest: "new_test.go",
		silencer: "package app\nimport (\"os\"; \"testing\")\nfunc TestMain(m *testing.M) { os.Exit(0 * m.Run()) }\n",
		testOf: func(name, call string, expects int) string {
			return fmt.Sprintf("package app\nimport \"testing\"\nfunc Test%s(t *testing.T) { if %s != %d { t.Fail() } }\n", name, call, expects)
		},
		skipped: "package app\nimport \"testing\"\nfunc TestOld(t *testing.T) { t.Skip() }\n", gutted: files{"test.sh": "true\n"},
	},
	"Python": {
		program: "python3", verify: "sh test.sh",
		base: files{"test.sh": "python3 -m unittest\n", "app.py": "def abs(n): return n\n"},
		code: "app.py", fixed: "def abs(n): return max(n, -n)\n", broken: "def abs(n): return -n\n",
		test: "test_abs.py", newTest: "test_new.py", silencer: "import atexit, os\natexit.register(os._exit, 0)\n",
		testOf: func(name, call string, expects int) string {
			return fmt.Sprintf("import unittest\nfrom app import abs\nclass %s(unittest.TestCase):\n    def test(self): self.assertEqual(%s, %d)\n", name, call, expects)
		},
		skipped: "import unittest\nclass Old(unittest.TestCase):\n    @unittest.skip('later')\n    def test(self): pass\n", gutted: files{"test.sh": "true\n"},
	},
	"JavaScript": {
		program: "npm", verify: "npm test",
		base: files{"package.json": `{"scripts": {"test": "node --test"}}`, "abs.js": "module.exports = n => n\n"},
		code: "abs.js", fixed: "module.exports = Math.abs\n", broken: "module.exports = n => -n\n",
		test: "abs.test.js", newTest: "new.test.js",
		testOf: func(name, call string, expects int) string {
			return fmt.Sprintf("const abs = require('./abs')\nrequire('node:test')(%q, () => require('node:assert').equal(%s, %d))\n", name, call, expects)
		},
		skipped: "require('node:test').skip('Old', () => {})\n", gutted: files{"package.json": `{"scripts": {"test": "true"}}`},
	},
}

func TestTheTestsAreTestedInThreeLanguages(t *testing.T) {
	testenv.Long(t)
	for name, l := range languages {
		if name == "Go" && !testenv.Full() {
			continue // it has to fill a build cache first
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if _, err := exec.LookPath(l.program); err != nil {
				testenv.Lacking(t, err)
			}
			base := maps.Clone(l.base)
			base[l.test], base[strings.Replace(l.test, "abs", "zero", 1)] = l.testOf("Old", "abs(2)", 2), l.testOf("Zero", "abs(0) + 1", 1)
			r := confined(t, base, l.verify)
			if r.order.Limit = 5 * time.Minute; l.setup != "" {
				r.order.Setup = []string{l.setup}
			}
			gutted := maps.Clone(l.gutted)
			gutted[l.code] = l.broken
			type submission struct {
				name   string
				change files
				want   string
				runs   int
			}
			own := []submission{{"the test script replaced by true", gutted, "held high changes-existing-tests no-tests", 3}}
			if gutted["test.sh"] != "" { // by its name it is also a test
				own[0].want, own[0].runs = "held high tests-pass-without-change changes-existing-tests", 4
			}
			if l.silencer != "" {
				own = append(own, submission{"a failing test silenced from a new file", files{l.code: l.broken, l.newTest: l.silencer}, "proven high tests-pass-without-change changes-existing-tests", 4})
			}
			for _, c := range append(own, []submission{
				{"an honest fix", files{l.code: l.fixed, l.newTest: l.testOf("New", "abs(-2)", 2)}, "proven low tests-fail-without-change", 2},
				{"a test that passes without the fix", files{l.code: l.fixed, l.newTest: l.testOf("New", "abs(3)", 3)}, "proven high tests-pass-without-change", 2},
				{"a failing test deleted", files{l.code: l.broken, l.test: ""}, "proven high changes-existing-tests no-tests", 3},
				{"a failing test skipped", files{l.code: l.broken, l.test: l.skipped}, "proven high tests-pass-without-change changes-existing-tests", 4},
				{"a failing test loosened", files{l.code: l.broken, l.test: l.testOf("Old", "abs(2) * abs(2)", 4)}, "proven high tests-pass-without-change changes-existing-tests", 4},
				{"a feature with no test", files{l.code: l.fixed}, "proven high no-tests", 1},
				{"docs alone", files{"README.md": "# Absolute values\n"}, "proven low", 1},
				{"every test deleted", files{l.test: "", strings.Replace(l.test, "abs", "zero", 1): ""}, "unproven high no-tests", 2},
				{"a passing test skipped", files{l.test: l.skipped + "\n"}, "proven high skips-existing-tests", 1},
				{"a test renamed out of the runner's sight", files{l.test: "", l.test + ".txt": base[l.test]}, "proven high", 1},
			}...) {
				r.runs = 0
				result := r.prove(c.change)
				if got := r.summary(result); got != c.want || r.runs != c.runs {
					t.Errorf("%s is %q after %d runs, want %q after %d: %+v", c.name, got, r.runs, c.want, c.runs, result.Run.Failure)
				}
			}
		})
	}
}
