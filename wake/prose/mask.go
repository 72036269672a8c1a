package prose

import (
	"regexp"
	"strings"
)

const (
	secretWord  = `(?:token|secret|password|passwd|passphrase|(?:api|access|secret)[_-]?key)`
	quotedValue = `(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')`
	pathStart   = `(?:~[/\\]|/[\w.@-]+/|[A-Za-z]:\\|file://)`
)

var (
	secretPattern = regexp.MustCompile(
		`\b(?:gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{16,}|sk-[\w-]{16,}|xox[a-z]-[\w-]{10,}|AKIA[0-9A-Z]{16}|AIza[\w-]{30,}|eyJ[\w-]{10,}\.[\w.-]{10,})|(?i:\b(?:bearer|basic)\s+[\w+/=.-]{16,})|(?i:\b\w*(?:token|secret|password|api_?key)\w*(?:=\S+|"?: +["']?[\w+/=.-]*\d[\w+/=.-]{11,}["']?))|\b(?:npm_|glpat-|hf_|[sr]k_live_)[\w-]{16,}`)
	privateKey   = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$)`)
	userinfo     = regexp.MustCompile(`://[^/\s@]+@`)
	quotedSecret = regexp.MustCompile(`(?i)\b\w*` + secretWord + `(?:\w*=|["']?(?:: *| += *))` + quotedValue)
	secretFlag   = regexp.MustCompile(`(?i)((?:^|[^\w-])--?(?:[\w-]*` + secretWord + `|pass)[ \t=]+)(?:` +
		quotedValue + `|[^\s<|\x60-][^\s\x60]*)`)
	loginFlag = regexp.MustCompile(
		`((?:^|[^\w-])(?:-u[ \t]*|--(?:proxy-)?user[ \t=]+))(?:"[^"\n:]*:[^"\n]*"|'[^'\n:]*:[^'\n]*'|[^\s:]+:(?:` +
			quotedValue + `|[^\s\x60]+))`)
	// Its groups are what leads up to a path, and the path.
	pathPattern = regexp.MustCompile(`(\b(?:GET|HEAD|POST|PUT|PATCH|DELETE) |^|[\s"'\x60(\[<=:,])(` + pathStart +
		`(?:\\ |[^\s"'\x60)\]>])*)`)
	quotedPath = regexp.MustCompile(`"` + pathStart + `[^"\n]*"|'` + pathStart + `[^'\n]*'|\x60` + pathStart +
		`[^\x60\n]*\x60`)
	localRoot = regexp.MustCompile(
		`^(?:[^/]|/(?:home|Users|root|tmp|var|etc|opt|usr|mnt|media|srv|private|Volumes|work|workspaces?)/)`)
	routeShape = regexp.MustCompile(
		`^/(?:apis?|v\d+|graphql|rest|rpc|auth|oauth2?|admin|users|repos|orgs|webhooks?|healthz?|\.well-known)/|^\S*/[{:]\w`)
)

// Scrub makes free text fit for the state branch, which everyone who can read
// the repository can read: one short line, without secrets or local paths.
func Scrub(text string) string {
	return Clip(Mask(OneLine(text)))
}

// Mask hides secrets and local paths. Of the control characters it keeps line breaks and tabs.
func Mask(text string) string {
	text = privateKey.ReplaceAllString(strings.TrimSpace(Printable(text)), "***")
	text = secretFlag.ReplaceAllString(text, "$1***")
	text = loginFlag.ReplaceAllString(text, "$1***")
	text = quotedSecret.ReplaceAllString(text, "***")
	text = secretPattern.ReplaceAllString(text, "***")
	text = userinfo.ReplaceAllString(text, "://***@")
	text = quotedPath.ReplaceAllStringFunc(text, func(quoted string) string {
		if isRoute("", quoted[1:]) {
			return quoted
		}
		return quoted[:1] + "<path>" + quoted[:1]
	})
	return pathPattern.ReplaceAllStringFunc(text, func(found string) string {
		match := pathPattern.FindStringSubmatch(found)
		if isRoute(match[1], match[2]) {
			return found
		}
		return match[1] + "<path>"
	})
}

// isRoute tells a URL's path from a file's, by its shape or the HTTP method before it. In doubt it is a file's.
func isRoute(before, path string) bool {
	return !localRoot.MatchString(path) && (len(before) > 1 || routeShape.MatchString(path))
}
