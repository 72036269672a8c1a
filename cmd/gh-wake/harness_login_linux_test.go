package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

// vendor stands in for the login services of Anthropic and OpenAI. As with theirs, a refresh token works once.
type vendor struct {
	mu                sync.Mutex
	access, refresh   string // the only ones that are valid
	logins, refreshes int
}

// startVendor answers for the vendors' names on the isolated run's loopback, and returns the authority that vouches for it.
func startVendor(t testing.TB) (v *vendor, authority string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	from, until := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	root := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "Test authority"}, NotBefore: from, NotAfter: until,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	own := &x509.Certificate{SerialNumber: big.NewInt(2), Subject: pkix.Name{CommonName: "Vendor"}, NotBefore: from, NotAfter: until, DNSNames: vendorHosts}
	rootDER, err := x509.CreateCertificate(rand.Reader, root, root, key.Public(), key)
	check(t, err)
	ownDER, err := x509.CreateCertificate(rand.Reader, own, root, key.Public(), key)
	check(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:443")
	check(t, err)
	v = &vendor{}
	server := &httptest.Server{
		Listener: listener, Config: &http.Server{Handler: v},
		TLS: &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{ownDER}, PrivateKey: key}}},
	}
	server.StartTLS()
	t.Cleanup(server.Close)
	return v, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: rootDER}))
}

func (v *vendor) with(change func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	change()
}

func (v *vendor) accepts(r *http.Request) (valid bool) {
	v.with(func() { valid = v.access != "" && r.Header.Get("Authorization") == "Bearer "+v.access })
	return valid
}

func (v *vendor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Content-Type", "application/json")
	answer := `{}`
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/deviceauth/usercode"):
		answer = `{"device_auth_id":"d","user_code":"ABCD-1234","interval":"1"}`
	case strings.HasSuffix(path, "/deviceauth/token"):
		answer = `{"authorization_code":"c","code_challenge":"c","code_verifier":"v"}`
	case strings.HasSuffix(path, "/accounts/check"):
		answer = `{"accounts":[{"id":"a","workspace_backend_origin":"https://chatgpt.com","account_routing_override":"NO_CONSTRAINT"}]}`
	case strings.HasSuffix(path, "/oauth/profile"):
		answer = `{"account":{"uuid":"a","email":"zoe@example.test"},"organization":{"uuid":"o","organization_type":"claude_max"}}`
	case strings.HasSuffix(path, "/oauth/token"):
		if v.with(func() { answer = v.issue(string(body)) }); answer == "" {
			answer = `{"error":"invalid_grant"}`
			w.WriteHeader(http.StatusUnauthorized)
		}
	case !strings.HasSuffix(path, "/roles") && !strings.HasSuffix(path, "/hello"):
		w.WriteHeader(http.StatusNotFound)
	}
	_, _ = io.WriteString(w, answer)
}

func (v *vendor) issue(request string) string {
	switch {
	case strings.Contains(request, "authorization_code"):
		v.logins++
	case v.refresh != "" && strings.Contains(request, v.refresh):
		v.refreshes++
	default:
		return ""
	}
	claims := fmt.Sprintf(`{"jti":%q,"exp":%d,"email":"zoe@example.test","https://api.openai.com/auth":{"chatgpt_account_id":"a","chatgpt_user_id":"u","chatgpt_plan_type":"plus"}}`,
		rand.Text(), time.Now().Add(8*time.Hour).Unix())
	v.access, v.refresh = "e30."+base64.RawURLEncoding.EncodeToString([]byte(claims))+".c2ln", rand.Text()
	return fmt.Sprintf(`{"token_type":"Bearer","access_token":%q,"id_token":%[1]q,"refresh_token":%q,"expires_in":28800,"scope":"user:inference user:profile"}`,
		v.access, v.refresh)
}

// staysSignedIn has a harness sign in at join, by its own flow, with only its vendor's hosts in reach.
func staysSignedIn(r rig) {
	vendor, authority := startVendor(r.t)
	r.write("authority.pem", authority)
	r.user = r.with("NODE_EXTRA_CA_CERTS="+r.home+"/authority.pem", "SSL_CERT_FILE="+r.home+"/authority.pem", "CLAUDE_CODE_OAUTH_TOKEN=", "CLAUDE_CODE_MAX_RETRIES=1")
	r.write(".codex/config.toml", strings.Replace(r.codexSettings(), `env_key = "STUB_KEY"`, "requires_openai_auth = true", 1))
	r.model.accepts = vendor.accepts
	want := func(logins, refreshes int) {
		r.t.Helper()
		vendor.with(func() { expect(r.t, "logins and refreshes", []int{vendor.logins, vendor.refreshes}, logins, refreshes) })
	}

	if said := r.join("--network", "listed"); !strings.Contains(said, "run this in a terminal: gh wake join ada") {
		r.t.Errorf("without a terminal, join said: %s", said)
	}
	r.joinInATerminal()
	r.joinInATerminal()
	want(1, 0)

	// The second refresh needs the token that the first has stored.
	for refreshes := 1; refreshes <= 2; refreshes++ {
		vendor.with(func() { vendor.access = "" })
		r.turn(".outcome", "finished")
		want(1, refreshes)
	}

	vendor.with(func() { vendor.access, vendor.refresh = "", "" })
	r.turn(`.outcome, (.detail | endswith("run: gh wake join ada"))`, "failed", "true")
	r.joinInATerminal()
	want(2, 2)
}

func (r rig) joinInATerminal() {
	r.t.Helper()
	term, pasted := r.openTerminal("gh-wake", "join", "ada"), false
	r.await("the end of join", func() bool {
		if !pasted && strings.Contains(term.text(), "Paste code") {
			_, err := term.file.WriteString("code#state\r")
			pasted = err == nil
		}
		return strings.Contains(term.text(), "ada has joined")
	})
	if strings.Contains(term.text(), "not logged in") || strings.Contains(term.text(), "failed") {
		r.t.Fatal("the login did not work")
	}
}
