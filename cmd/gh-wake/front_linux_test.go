package main

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/sandbox"
)

// decoyToken is put where gh would not look for a host's token.
const decoyToken = "meant-for-another-host"

// enterprise is a sandbox behind TLS, at only the addresses that an enterprise
// host has. Its user reaches it through HTTPS_PROXY, and knows nothing else of it.
// Go takes an authority from SSL_CERT_FILE only on Linux.
type enterprise struct {
	*sandbox.Server
	user       user
	host, home string
}

func startEnterprise(t *testing.T, host, version, files string) *enterprise {
	t.Helper()
	e := &enterprise{host: host, home: t.TempDir()}
	world, err := sandbox.ParseWorld(fmt.Appendf(nil, enterpriseWorld, version, files))
	if err == nil {
		e.Server, err = sandbox.Start(sandbox.Options{World: world, NoLimits: version != ""})
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })

	authority := filepath.Join(e.home, "authority.pem")
	front := httptest.NewUnstartedServer(e.front(t))
	front.TLS = &tls.Config{Certificates: []tls.Certificate{certify(t, authority, host, "api."+host)}}
	front.Config.ErrorLog = log.New(io.Discard, "", 0) // one test distrusts the certificate
	front.StartTLS()
	t.Cleanup(front.Close)
	proxy := httptest.NewServer(e.tunnel(t, front.Listener.Addr().String()))
	t.Cleanup(proxy.Close)

	e.user = user{t: t, dir: filepath.Join(e.home, "clone"), env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + e.home, "GORACE=atexit_sleep_ms=0", "GIT_CONFIG_NOSYSTEM=1",
		"GH_TELEMETRY=false", "GH_NO_UPDATE_NOTIFIER=1", "WAKE_STAY_AWAKE=off", "GH_PATH=" + filepath.Join(e.home, "no-keyring"),
		"HTTPS_PROXY=" + proxy.URL, "SSL_CERT_FILE=" + authority, "GIT_SSL_CAINFO=" + authority,
	}}
	if err := cmp.Or(e.Clone(e.user.dir), os.WriteFile(filepath.Join(e.home, ".gitconfig"), []byte("[user]\nname = Owner\nemail = owner@example.com\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	e.user.run("git", "remote", "set-url", "origin", "https://"+host+"/acme/app.git")
	return e
}

// route returns the sandbox's path for an address, if such a host has it.
func (e *enterprise) route(host, path string) (string, bool) {
	isGit := strings.HasPrefix(path, "/acme/app.git/")
	switch {
	case isGit:
		return path, host == e.host
	case e.host == tenantHost:
		return path, host == "api."+e.host
	case path == "/api/graphql":
		return "/graphql", host == e.host
	}
	rest, isREST := strings.CutPrefix(path, "/api/v3")
	return rest, isREST && host == e.host && rest != "/graphql"
}

func (e *enterprise) front(t *testing.T) http.HandlerFunc {
	target, _ := url.Parse(e.URL())
	behind := httputil.NewSingleHostReverseProxy(target)
	return func(w http.ResponseWriter, r *http.Request) {
		path, exists := e.route(r.Host, r.URL.Path)
		if _, password, _ := r.BasicAuth(); !exists || strings.Contains(r.Header.Get("Authorization")+password, decoyToken) {
			t.Errorf("%s%s is no address of this host, or got another host's token", r.Host, r.URL.Path)
			http.NotFound(w, r)
			return
		}
		r.URL.Path, r.URL.RawPath = path, ""
		behind.ServeHTTP(w, r)
	}
}

// tunnel leads to the front, and nowhere else.
func (e *enterprise) tunnel(t *testing.T, front string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || strings.TrimPrefix(r.Host, "api.") != e.host+":443" {
			t.Errorf("a request went to %s", r.Host)
			http.Error(w, "no such host", http.StatusForbidden)
			return
		}
		inner, err := net.Dial("tcp", front)
		if err != nil {
			return // the test is over
		}
		defer func() { _ = inner.Close() }()
		outer, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			t.Error(err)
			return
		}
		_, _ = io.WriteString(outer, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(outer, inner); _ = outer.Close() }()
		_, _ = io.Copy(inner, outer)
	}
}

// certify makes a certificate that is its own authority, and writes it to a file.
func certify(t *testing.T, file string, hosts ...string) tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: hosts[0]}, DNSNames: hosts, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	if err = cmp.Or(err, os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600)); err != nil {
		t.Fatal(err)
	}
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}
}

func (e *enterprise) appToken() string {
	var minted struct{ Token string }
	answer, err := request(func(string) string { return e.URL() }, "owner", http.MethodPost, "/_sandbox/token", `{"app":"waker"}`)
	if err = cmp.Or(err, json.Unmarshal([]byte(answer), &minted)); err != nil {
		e.user.t.Fatal(err)
	}
	return minted.Token
}

// logIn stores a token as gh auth login does on a machine without a keyring.
func (e *enterprise) logIn(token string) {
	folder := filepath.Join(e.home, ".config", "gh")
	if err := cmp.Or(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, "hosts.yml"), []byte(e.host+":\n    oauth_token: "+token+"\n"), 0o600)); err != nil {
		e.user.t.Fatal(err)
	}
}
