package suite

import (
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Files is the top folder of a repository. It returns a file's text, and whether a file or a folder has that name.
type Files func(name string) (text string, exists bool)

func (f Files) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { _, exists := f(name); return exists })
}

func (f Files) text(name string) string { text, _ := f(name); return text }

// Propose guesses the commands that prove a change. No word of the repository's own gets into them.
func Propose(files Files) (all model.Commands) {
	for _, propose := range []func(Files) model.Commands{forGo, forNode, forPython, forCargo, forJVM} {
		found := propose(files)
		all.Setup, all.Verify = append(all.Setup, found.Setup...), append(all.Verify, found.Verify...)
	}
	// A Makefile's target is how the repository's own people run their tests.
	name, _ := list.Find(makefileNames, func(name string) bool { return files.has(name) })
	for _, target := range []string{"test", "check"} {
		if name != "" && hasTarget(files.text(name), target) {
			all.Verify = []string{"make " + target}
			break
		}
	}
	return all
}

func hasTarget(makefile, target string) bool {
	return slices.ContainsFunc(strings.Split(strings.TrimPrefix(makefile, "\ufeff"), "\n"), func(line string) bool {
		rule := makeRule.FindStringSubmatch(line)
		return rule != nil && !makeVariable.MatchString(line) && slices.Contains(strings.Fields(rule[1]), target)
	})
}

func commands(setup string, verify ...string) model.Commands {
	return model.Commands{Setup: []string{setup}, Verify: verify}
}

func forGo(files Files) model.Commands {
	if !files.has("go.mod") {
		return model.Commands{}
	}
	return commands("go build ./...", "go test ./...") // building the base fills the caches for every later run
}

func forNode(files Files) model.Commands {
	scripts := readPackage(files.text("package.json")).Scripts
	if scripts["test"] == "" || strings.Contains(scripts["test"], "no test specified") {
		return model.Commands{}
	}
	manager, install := "npm", "npm install"
	switch {
	case files.has("pnpm-lock.yaml"):
		manager, install = "pnpm", "pnpm install --frozen-lockfile"
	case files.has("yarn.lock") && files.has(".yarnrc.yml"):
		manager, install = "yarn", "yarn install --immutable"
	case files.has("yarn.lock"):
		manager, install = "yarn", "yarn install --frozen-lockfile"
	case files.has("package-lock.json", "npm-shrinkwrap.json"):
		install = "npm ci"
	}
	found := commands(install)
	for _, script := range []string{"lint", "typecheck", "build"} {
		if scripts[script] != "" {
			found.Verify = append(found.Verify, manager+" run "+script)
		}
	}
	found.Verify = append(found.Verify, manager+" test")
	return found
}

func forPython(files Files) model.Commands {
	project := files.text("pyproject.toml")
	switch usesPytest := strings.Contains(files.text("uv.lock"), `name = "pytest"`); {
	case usesPytest:
		return commands("uv sync --frozen --all-extras", "uv run --frozen pytest")
	case files.has("uv.lock"):
		return commands("uv sync --frozen", "uv run --frozen --with pytest pytest")
	case !files.has("pyproject.toml", "setup.py", "requirements.txt", "pytest.ini", "conftest.py"):
		return model.Commands{}
	}
	install := ".venv/bin/pip install pytest"
	for _, name := range []string{"requirements.txt", "requirements-dev.txt", "requirements-test.txt"} {
		if files.has(name) {
			install += " -r " + name
		}
	}
	if files.has("setup.py") || strings.Contains(project, "[project]") || strings.Contains(project, "[build-system]") {
		install += " -e ."
	}
	return model.Commands{
		Setup: []string{"python3 -m venv .venv", install}, Verify: []string{".venv/bin/python -m pytest"},
	}
}

func forCargo(files Files) model.Commands {
	if !files.has("Cargo.toml") {
		return model.Commands{}
	}
	return commands("cargo fetch", "cargo test --workspace")
}

func forJVM(files Files) model.Commands {
	wrapperOr := func(wrapper, program string) string {
		if files.has(wrapper) {
			return "./" + wrapper
		}
		return program
	}
	switch {
	case files.has("pom.xml"):
		maven := wrapperOr("mvnw", "mvn") + " --batch-mode"
		return commands(maven+" test-compile", maven+" verify")
	case files.has("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"):
		gradle := wrapperOr("gradlew", "gradle") + " --no-daemon"
		// Without --info, a failing test's message is only in a report, which is deleted with the checkout.
		return commands(gradle+" testClasses", gradle+" --info check")
	}
	return model.Commands{}
}
