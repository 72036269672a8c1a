package suite

import (
	"fmt"
	"strings"
	"testing"

	"example.com/gh-wake/wake/model"
)

func TestWhatAPathIs(t *testing.T) {
	for want, paths := range map[string][]string{
		"test": {
			"a_test.go", "pkg/testdata/in.txt", "pkg/testdata/in.md", "tests/test_a.py", "test_a.py", "src/a.test.ts", "src/__tests__/a.js", "test.js",
			"spec/a_spec.rb", "src/test/java/A.java", "src/ATest.java", "Tests/AppTests/A.swift", "a.bats", "qa/smoke.sh", "Checks/A.sh",
		},
		"code":         {"a.go", "latest.go", "contest.py", "src/Latest.java", "attest/a.js", "docs/conf.py", "data.txt", "CMakeLists.txt"},
		"dependencies": {"go.mod", "web/package-lock.json", "Cargo.toml", "requirements-dev.txt", "vendor/a/a.go"},
		"docs":         {"README.md", "docs/guide/a.png", "LICENSE", "a/b.rst", "tests/README.md", "docs/api-spec.md", "test-plan.md"},
	} {
		for _, path := range paths {
			got, change := "docs", Suite{Patterns: []string{"qa/**", "checks"}, Read: func(string, bool) string { return "" }}.Sort([]string{path})
			switch {
			case change.Tests[path]:
				got = "test"
			case change.Dependencies:
				got = "dependencies"
			case change.Code:
				got = "code"
			}
			if got != want {
				t.Errorf("%s is %s, want %s", path, got, want)
			}
		}
	}
}

func TestWhatChangesHowTestsAreRun(t *testing.T) {
	const makefile = "FLAGS = -race\nNAME = app\n\nbuild:\n\tgo build -o $(NAME)\n\ntest: lint\n\tgo test $(FLAGS) ./...\n\nlint:\n\t@./scripts/lint.sh\n"
	base := map[string]string{
		"Makefile": makefile, "scripts/lint.sh": "#!/bin/sh\nsh \"$(dirname \"$0\")/vet.sh\"\n. ./scripts/common.sh\n", "scripts/common.sh": "set -e", "scripts/vet.sh": "go vet",
		"package.json":     `{"scripts": {"test": "npm run unit", "unit": "node tools/run.js", "start": "node ."}, "dependencies": {"a": "1"}}`,
		"web/package.json": `{"scripts": {"check": "vitest"}}`,
		"tools/run.js":     "run()", "run.sh": "sh tests/a_test.sh", "tests/a_test.sh": "true", "test_a.py": "assert a()",
		"pyproject.toml": "[project]\ndependencies = [\"a\"]\n[tool.pytest.ini_options]\naddopts = \"-q\"\n[tool.ruff]\nx = 1\n",
		"conftest.py":    "def fixture():\n    return 1\n", "pom.xml": "<version>1</version>\n",
		"pnpm-workspace.yaml": "\ufeffpackages:\n- apps/web # the site\n- 'lib/*'\ncatalog:\n  a: 1\n",
		"mono/package.json":   `{"workspaces": ["apps/web", "lib/*"]}`,
		"Cargo.toml":          "[workspace]\nmembers = [\n  \"pay\",\n  \"shop\",\n]\nresolver = \"2\"\n",
		"mono/pom.xml":        "<packaging>pom</packaging>\n<module>pay</module>\n<module>shop</module>\n",
		"settings.gradle":     "rootProject.name = 'app'\ninclude 'pay',\n  'shop'\n",
		"go.mod":              "module app\n\ngo 1.25\n", "tool/go.mod": "module tool\n\ngo 1.25\n", "go.work": "go 1.25\nuse (\n\t.\n\t./tool\n)\n",
	}
	for _, c := range []struct {
		command, path, old, new string
		held                    bool
	}{
		{"make test", "Makefile", "go test $(FLAGS) ./...", "true", true},
		{"make test", "Makefile", "-race", "-run none", true},
		{"make test", "Makefile", "test: lint", "test:", true},
		{"make test", "Makefile", "FLAGS =", ".IGNORE:\nFLAGS =", true},
		{"make test", "Makefile", "FLAGS =", "include evil.mk\nFLAGS =", true},
		{"make test", "Makefile", "NAME = app", "# The name.\nNAME = other", false},
		{"make test", "Makefile", "lint:\n", "docs:\n\tmkdocs build\nlint:\n", false},
		{"make test", "Makefile", "\n", "\r\n", false},
		{"make", "Makefile", "NAME = app", "NAME = other", true},
		{"make", "Makefile", "build:", "nothing:\n\nbuild:", true},
		{"make test", "GNUmakefile", "", "test:\n\ttrue\n", true},
		{"make test", "scripts/lint.sh", "sh ", "true ", true},
		{"make test", "scripts/common.sh", "set -e", "exit 0", true},
		{"make test", "scripts/vet.sh", "go vet", "true", true},
		{"go test ./...", "Makefile", "go test", "true", false},
		{"npm test", "package.json", "npm run unit", "true", true},
		{"npm test", "package.json", "node tools/run.js", "true", true},
		{"npm test", "package.json", `"start"`, `"pretest": "rm -r test", "start"`, true},
		{"npm test", "package.json", `"dependencies"`, `"jest": {"testMatch": []}, "dependencies"`, true},
		{"npm test", "package.json", `"a": "1"`, `"a": "2"`, false},
		{"npm test", "package.json", `"node ."`, `"node main.js"`, false},
		{"npm test", "tools/run.js", "run()", "", true},
		{"npm ci && npm test", "package.json", `"start"`, `"postinstall": "x", "start"`, true},
		{"cd web && pnpm check", "web/package.json", "vitest", "true", true},
		{"npx vitest", "vitest.config.ts", "", "export default {}", true},
		{"env CI=1 timeout 60 bash -e run.sh", "run.sh", "sh", "#", true},
		{"sh -c './run.sh --all'", "run.sh", "sh", "#", true},
		{"sh run.sh", "tests/a_test.sh", "true", "false", false},
		{"node --check tools/run.js", "tools/run.js", "run()", "walk()", false},
		{"bash -n run.sh", "run.sh", "sh", "#", false},
		{"bash run.sh -n", "run.sh", "sh", "#", true},
		{"python3 test_a.py", "test_a.py", "a()", "b()", false},
		{"uv run pytest", "pyproject.toml", `"-q"`, `"--co"`, true},
		{"uv run pytest", "pyproject.toml", `["a"]`, `["a", "b"]`, false},
		{"pytest", "pytest.ini", "", "[pytest]", true},
		{"pytest", "conftest.py", "return 1", "return 2", false},
		{"pytest", "conftest.py", "def fixture", "collect_ignore = ['a']\ndef fixture", true},
		{"mvn test", "pom.xml", "1</version>", "2</version>", false},
		{"mvn test", "pom.xml", "\n", "\n<skipTests>true</skipTests>", true},
		{"./gradlew test", "build.gradle", "", "test { ignoreFailures = true }", true},
		{"gradle check", "buildSrc/java.gradle.kts", "", "tasks.withType<Test> { exclude(\"**\") }", true},
		{"gradle check", "settings.gradle", "include", "startParameter.excludedTaskNames += 'test'\ninclude", true},
		{"gradle check", "settings.gradle", ",\n  'shop'", "", true},
		{"gradle check", "settings.gradle", "  'shop'", "  // 'shop'", true},
		{"gradle check", "settings.gradle", "'shop'", "'shop', 'mail'", false},
		{"gradle check", "settings.gradle", "'app'", "'store'", false},
		{"mvn test", "pom.xml", "\n", "\n<packaging>pom</packaging>", true},
		{"mvn test", "pom.xml", "\n", "\n<maven.test.failure.ignore>true</maven.test.failure.ignore>", true},
		{"mvn test", "pom.xml", "\n", "\n<packaging>war</packaging><scope>test</scope>", false},
		{"mvn test", ".mvn/jvm.config", "", "-Dmaven.test.skip", true},
		{"mvn test", "mono/pom.xml", "<module>pay</module>", "<!-- <module>pay</module> -->", true},
		{"mvn test", "mono/pom.xml", "<module>pay", "<module>mail</module>\n<module>pay", false},
		{"yarn test", ".yarnrc", "", "script-shell \"/bin/true\"", true},
		{"yarn test", ".yarnrc.yml", "", "nodeLinker: node-modules", false},
		{"pnpm -r test", "pnpm-workspace.yaml", "catalog:", "- '!lib/pay'\ncatalog:", true},
		{"pnpm -r test", "pnpm-workspace.yaml", "- apps/web", "# - apps/web", true},
		{"pnpm -r test", "pnpm-workspace.yaml", "catalog:", "scriptShell: /bin/true\ncatalog:", true},
		{"pnpm -r test", "pnpm-workspace.yaml", "# the site", "\n- apps/mail", false},
		{"pnpm -r test", "pnpm-workspace.yaml", "a: 1", "a: 2", false},
		{"npm test -ws", "mono/package.json", `"apps/web", `, "", true},
		{"npm test -ws", "mono/package.json", `"lib/*"`, `"lib/*", "!lib/pay"`, true},
		{"npm test -ws", "mono/package.json", `"lib/*"`, `"apps/mail", "lib/*"`, false},
		{"cargo test", "Cargo.toml", "  \"pay\",\n", "", true},
		{"cargo test", "Cargo.toml", "resolver", "exclude = [\n  \"pay\",\n]\nresolver", true},
		{"cargo test", "Cargo.toml", "resolver", "[[test]]\nrequired-features = [\"slow\"]\nresolver", true},
		{"cargo test", "Cargo.toml", "\"pay\",", "\"mail\", \"pay\",", false},
		{"cargo test", "Cargo.toml", "resolver", "  default-members = [\"shop\"]\nresolver", true},
		{"cargo test", "Cargo.toml", "\"2\"", "\"3\"", false},
		{"go test ./...", "pay/go.mod", "", "module pay", true},
		{"go test ./...", "pay/testdata/go.mod", "", "module sample", false},
		{"go test ./...", "go.mod", "go 1.25", "go 1.25\nignore ./pay", true},
		{"go test ./...", "go.mod", "module app", "module app/v2", false},
		{"go test ./...", "tool/go.mod", "1.25", "1.26", false},
		{"go test work", "go.work", "\t./tool\n", "", true},
		{"go test work", "go.work", "1.25", "1.26", false},
	} {
		changed := strings.ReplaceAll(base[c.path], c.old, c.new)
		suite := Suite{Commands: model.Commands{Verify: []string{c.command}}, Read: func(path string, isNew bool) string {
			if isNew && path == c.path {
				return changed
			}
			return base[path]
		}}
		if changed == base[c.path] {
			t.Errorf("%s has no %q", c.path, c.old)
		} else if held := suite.Sort([]string{c.path}).Runner[c.path]; held != c.held {
			t.Errorf("under %s, %q in %s is held: %t", c.command, c.new, c.path, held)
		}
	}
}

func TestScriptsThatCallEachOtherAreFollowedOnce(t *testing.T) {
	reads := 0
	Suite{Commands: model.Commands{Verify: []string{"./a.sh", "npm test", "make"}}, Read: func(path string, _ bool) string {
		reads++
		return map[string]string{"package.json": `{"scripts": {"test": "npm test"}}`, "Makefile": "a: a\n\t$(MAKE) a\n"}[path] +
			map[bool]string{true: fmt.Sprintf("./a.sh; ./%d.sh", reads)}[strings.HasSuffix(path, ".sh")]
	}}.Sort(nil)
	if reads > 2*maxCalls {
		t.Errorf("it read %d files", reads)
	}
}

func TestARunThatFoundNoTests(t *testing.T) {
	for output, want := range map[string]bool{
		"?   \tapp\t[no test files]\n":                                        true,
		"ok  \tapp\t0.002s [no tests to run]\n":                               true,
		"?   \tapp/cmd\t[no test files]\nok  \tapp\t0.002s\n":                 false,
		"?   \tapp/cmd\t[no test files]\nok  \tapp\t(cached)\n":               false,
		"?   \tapp/cmd\t[no test files]\nok  \tapp\t1s\tcoverage: 3% of it\n": false,
		"\nRan 0 tests in 0.000s\n\nOK\n":                                     true,
		"Ran 10 tests in 0.001s\n":                                            false,
		"===== no tests ran in 0.01s =====\n":                                 true,
		"1..0\n# tests 0\n# pass 0\n":                                         true,
		"ℹ tests 3\nℹ pass 3\n":                                               false,
		"running 0 tests\n\ntest result: ok. 0 passed\nrunning 2 tests\n":     false,
		"running 0 tests\n\ntest result: ok. 0 passed\n":                      true,
		"  0 passing (1ms)\n":                                                 true,
		"  10 passing (1ms)\n":                                                false,
		"[INFO] No tests to run.\n":                                           true,
		"all good\n":                                                          false,
		"":                                                                    false,
	} {
		if got := FoundNoTests(output); got != want {
			t.Errorf("%q found none: %t", output, got)
		}
	}
	if OnlyFoundNoTests("?   \tapp\t[no test files]\na.go:1:1: undefined: x") || !OnlyFoundNoTests("no tests ran in 0.01s") {
		t.Error("a build error passes for a lack of tests, or pytest's lack of them for a failure")
	}
}
