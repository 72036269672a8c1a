package statebranch

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
)

// A night has hundreds of pushes, and none must start a build of the user's project.

// skipCI stops Actions, Netlify and most others. Cloudflare Pages heeds it only at the start of a message.
const skipCI = "[skip ci] "

// Vercel heeds no message, but a file in the pushed commit, in the folder that a project is built from.
const (
	vercelFile = "vercel.json"
	vercelOff  = `{"git": {"deploymentEnabled": false}}` + "\n"
	maxSites   = 50
)

// siteFile matches the files that mark such a folder.
var siteFile = regexp.MustCompile(
	`^(vercel\.(json|ts)|(next|nuxt|astro|svelte|remix|vite|docusaurus)\.config\.[cm]?[jt]s)$`)

// WantsProject reports whether the next commit should look for those folders: the first, and each that compacts.
func (v *Version) WantsProject() bool {
	_, has := v.files[vercelFile]
	return !has || v.meta.Commits >= compactAfter
}

// buildSwitches returns the files that switch Vercel off, as far as the branch lacks them.
func (v *Version) buildSwitches(project []string) map[string][]byte {
	wanted := []string{vercelFile}
	for _, file := range project {
		next := path.Join(path.Dir(file), vercelFile)
		top, _, _ := strings.Cut(next, "/")
		clashes := isStateFile(next) || isStateFile(top) || top == digestPath
		if siteFile.MatchString(path.Base(file)) && !clashes && !slices.Contains(wanted, next) {
			wanted = append(wanted, next)
		}
	}
	// Deep ones are more often examples and fixtures.
	slices.SortStableFunc(wanted, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	files := map[string][]byte{}
	for _, file := range list.Head(wanted, maxSites) {
		if _, has := v.files[file]; !has {
			files[file] = []byte(vercelOff)
		}
	}
	return files
}
