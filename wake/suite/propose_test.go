package suite_test

import (
	"strings"
	"testing"

	"example.com/gh-wake/wake/suite"
)

func TestWhatIsProposed(t *testing.T) {
	const node = `{"scripts": {"test": "jest"}}`
	type files map[string]string
	for _, test := range []struct {
		files files
		want  string // setup | verify
	}{
		{files{"README.md": ""}, " | "},
		{files{"go.mod": ""}, "go build ./... | go test ./..."},
		{files{"package.json": node}, "npm install | npm test"},
		{files{"package.json": "\ufeff" + node, "package-lock.json": ""}, "npm ci | npm test"},
		{
			files{"package.json": `{"scripts": {"test": "a", "lint": "b", "x; rm": "c"}}`, "pnpm-lock.yaml": ""},
			"pnpm install --frozen-lockfile | pnpm run lint, pnpm test",
		},
		{files{"package.json": node, "yarn.lock": ""}, "yarn install --frozen-lockfile | yarn test"},
		{files{"package.json": node, "yarn.lock": "", ".yarnrc.yml": ""}, "yarn install --immutable | yarn test"},
		{files{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, " | "},
		{files{"package.json": "{"}, " | "},
		{files{"uv.lock": `name = "pytest"`}, "uv sync --frozen --all-extras | uv run --frozen pytest"},
		{files{"uv.lock": ""}, "uv sync --frozen | uv run --frozen --with pytest pytest"},
		{
			files{"pyproject.toml": "[project]\r\n", "requirements-dev.txt": ""},
			"python3 -m venv .venv, .venv/bin/pip install pytest -r requirements-dev.txt -e . | .venv/bin/python -m pytest",
		},
		{files{"Cargo.toml": ""}, "cargo fetch | cargo test --workspace"},
		{files{"pom.xml": "", "mvnw": ""}, "./mvnw --batch-mode test-compile | ./mvnw --batch-mode verify"},
		{files{"build.gradle.kts": ""}, "gradle --no-daemon testClasses | gradle --no-daemon --info check"},
		{files{"Makefile": "all:\r\n\tcc\r\ncheck: all\r\n\t./t\r\n"}, " | make check"},
		{files{"Makefile": "test := 1\nall:\n"}, " | "},
		{files{"Makefile": "\ufefftest:\n\tgo test\n", "go.mod": ""}, "go build ./... | make test"},
		{files{"go.mod": "", "package.json": node}, "go build ./..., npm install | go test ./..., npm test"},
	} {
		found := suite.Propose(func(name string) (string, bool) { text, exists := test.files[name]; return text, exists })
		if got := strings.Join(found.Setup, ", ") + " | " + strings.Join(found.Verify, ", "); got != test.want {
			t.Errorf("for %q it proposes %q, want %q", test.files, got, test.want)
		}
	}
}
