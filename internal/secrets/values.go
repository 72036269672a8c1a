package secrets

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	setting    = regexp.MustCompile(`([\w.-]+)["']?[ \t]*[=:][ \t]*("[^"\n]*"|'[^'\n]*'|[^\s"'{\[,][^\s,]*)`)
	secretName = regexp.MustCompile(
		`(?i)(key|token|secret|pass(word|wd|phrase)?|pwd|credentials?|auth|dsn|salt)(_base|_id)?$`)
	passwordInURL = regexp.MustCompile(`://[^\s:/@]*:([^\s/@]+)@`)
	token         = regexp.MustCompile(`^[\w+/=-]{20,}$`)
)

// Values returns what seems secret in a file of settings, such as .env or a key file. A port,
// a mode or a host's name is left out, since honest code repeats those.
func Values(text string) (values []string) {
	for _, match := range setting.FindAllStringSubmatch(text, -1) {
		if value := strings.Trim(match[2], `"'`); secretName.MatchString(match[1]) || looksRandom(value) {
			values = append(values, value)
		}
	}
	for _, match := range passwordInURL.FindAllStringSubmatch(text, -1) {
		values = append(values, match[1])
	}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if line = strings.TrimSpace(line); looksRandom(line) && !strings.Contains(strings.TrimRight(line, "="), "=") {
			values = append(values, line)
		}
	}
	return values
}

var (
	passwordInSettings = regexp.MustCompile(`(?i)\b(?:password|pwd)=([^\s;&]+)`)
	passwordInJSON     = regexp.MustCompile(`(?i)"(?:\w*password|pwd?|\w*secret)"\s*:\s*"([^"]+)"`)
	plainWord          = regexp.MustCompile(`^[a-z]{1,15}$`)
)

// PasswordsIn returns those in the addresses of databases and the like, which a program may print alone. A plain word
// such as postgres is left out, since honest code repeats it.
func PasswordsIn(text string) (passwords []string) {
	for _, pattern := range []*regexp.Regexp{passwordInURL, passwordInSettings, passwordInJSON} {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			if decoded, _ := url.PathUnescape(match[1]); !plainWord.MatchString(match[1]) {
				passwords = append(passwords, match[1], decoded)
			}
		}
	}
	return slices.Compact(passwords)
}

func looksRandom(value string) bool {
	return token.MatchString(value) && strings.ContainsAny(value, "0123456789") && entropy(value) > 3.3
}
