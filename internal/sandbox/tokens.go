package sandbox

import (
	"crypto/rand"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/vektah/gqlparser/v2/ast"
)

const (
	installationPrefix    = "ghs_"
	installationTokenLife = time.Hour
)

// installationToken is one that an App has asked for. Every other token is a login.
type installationToken struct {
	app     *account
	expires time.Time
}

// mintToken stands for GitHub's exchange of an App's key for a token.
func (s *Server) mintToken(body []byte) any {
	var asked struct{ App string }
	err := decodeStrictly(body, &asked)
	app := s.accounts[accountKey(asked.App)]
	if err != nil || app == nil || !app.bot {
		return badRequest(`Name a bot among the world's users: {"app":"my-app"}.`)
	}
	token, expires := installationPrefix+rand.Text(), s.now().Add(installationTokenLife)
	s.tokens[token] = installationToken{app, expires}
	return created(fields{"token": token, "expires_at": expires})
}

// authenticate finds whose the token is. Without one the sender stays nil.
func (s *Server) authenticate(req *request) error {
	header := req.Header.Get("Authorization")
	if header == "" {
		return nil
	}
	scheme, token, _ := strings.Cut(header, " ")
	if _, password, ok := req.BasicAuth(); ok {
		token = password
	} else if !isOneOf(strings.ToLower(scheme), "token", "bearer") {
		token = ""
	}
	if len(req.Header.Values("Authorization")) > 1 {
		return badRequest(`Duplicate header: "Authorization"`)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if minted := s.tokens[token]; s.now().Before(minted.expires) {
		req.sender = minted.app
	} else if loginPattern.MatchString(token) && !strings.HasPrefix(token, installationPrefix) {
		req.sender = s.account(token)
	}
	if req.sender == nil {
		return refusal(http.StatusUnauthorized, "Bad credentials")
	}
	return nil
}

var projectName = regexp.MustCompile(`(?i)projects?V2|^projectItems$`)

// requireScopes fails a whole operation that names Projects anywhere, unless the token has their scope.
func (op *operation) requireScopes(a *account, set ast.SelectionSet) (err error) {
	needed := "read:project"
	if op.isMutation() {
		needed = "project"
	}
	if a.scopes == nil || slices.Contains(a.scopes, needed) || slices.Contains(a.scopes, "project") {
		return nil
	}
	check := func(name string) bool {
		if projectName.MatchString(name) {
			err = queryRefusal("INSUFFICIENT_SCOPES",
				"Your token has not been granted the required scopes to execute this query. The '%s' field requires "+
					"one of the following scopes: ['%s'], but your token has only been granted the: ['%s'] scopes.",
				name, needed, strings.Join(a.scopes, "', '"))
		}
		return err == nil
	}
	op.walk(set, check, func(field *ast.Field) {
		if check(field.Name) {
			err = op.requireScopes(a, field.SelectionSet)
		}
	})
	return err
}
