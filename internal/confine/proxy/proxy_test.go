package proxy

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func listen(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func portOf(listener net.Listener) uint16 { return uint16(listener.Addr().(*net.TCPAddr).Port) }

func serve(t *testing.T, p *Proxy) string {
	listener := listen(t)
	go p.Serve(t.Context(), listener)
	return listener.Addr().String()
}

func dial(t *testing.T, address, text string) *net.TCPConn {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	_, _ = io.WriteString(conn, text) // the other end may refuse early
	return conn.(*net.TCPConn)
}

// exchange sends a text and returns the whole answer. A tunnel's sending half is closed.
func exchange(t *testing.T, address, text string) string {
	conn := dial(t, address, text)
	if !strings.HasPrefix(text, "GET") {
		_ = conn.CloseWrite()
	}
	answer, _ := io.ReadAll(conn)
	return string(answer)
}

// shout answers only when the other side has finished, in capitals.
func shout(conn net.Conn, from io.Reader) {
	text, _ := io.ReadAll(from)
	_, _ = io.WriteString(conn, strings.ToUpper(string(text)))
	_ = conn.Close()
}

func shouter(t *testing.T) uint16 {
	listener := listen(t)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go shout(conn, conn)
		}
	}()
	return portOf(listener)
}

func TestRequestsGoToTheJudgedAddress(t *testing.T) {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "%s %s %q", r.Host, r.RequestURI, r.Header.Get("X-Forwarded-For"))
	}))
	defer web.Close()
	tunnel, page := shouter(t), portOf(web.Listener)
	address := serve(t, newProxy(Rules{Granted: granting("db.example")},
		map[string]string{"db.example": "127.0.0.1", "other.example": "127.0.0.1"}, nil))
	for request, want := range map[string]string{
		fmt.Sprintf("CONNECT DB.example.:%d HTTP/1.1\r\n\r\nearly", tunnel):       "200 Connection established\r\n\r\nEARLY",
		fmt.Sprintf("CONNECT other.example:%d HTTP/1.1\r\n\r\n", tunnel):          "403 Forbidden",
		fmt.Sprintf("CONNECT [::ffff:127.0.0.1]:%d HTTP/1.1\r\n\r\n", tunnel):     "join with --host 127.0.0.1:",
		fmt.Sprintf("GET http://db.example:%d/a%%2fb?c;d HTTP/1.0\r\n\r\n", page): fmt.Sprintf(`db.example:%d /a%%2fb?c;d ""`, page),
		fmt.Sprintf("GET http://other.example:%d/ HTTP/1.0\r\n\r\n", page):        "403 Forbidden",
		"GET / HTTP/1.0\r\n\r\n":                   "400 Bad Request",
		"GET ftp://db.example/ HTTP/1.0\r\n\r\n":   "400 Bad Request",
		"CONNECT db.example HTTP/1.0\r\n\r\n":      "400 Bad Request",
		"CONNECT a$(b).example:1 HTTP/1.0\r\n\r\n": "400 Bad Request",
		"\x16\x03\x01 garbage\r\n\r\n":             "400 Bad Request",
	} {
		if answer := exchange(t, address, request); !strings.Contains(answer, want) {
			t.Errorf("%q: got %q", request, answer)
		}
	}
}

func TestTheUsersProxyGetsItsPasswordAndTheCommandDoesNot(t *testing.T) {
	const login = "YWRhOnNlY3JldA==" // ada:secret
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch given := r.Header.Get("Proxy-Authorization"); {
		case given != "Basic "+login || strings.HasPrefix(r.Host, "blocked"):
			w.Header().Set("X-Request", given)
			http.Error(w, "you sent "+given, http.StatusForbidden)
		case r.Method == http.MethodConnect:
			conn, rest, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\nbanner ")
			shout(conn, rest)
		default:
			_, _ = io.WriteString(w, "via upstream")
		}
	}))
	defer upstream.Close()
	own := "http://ada:secret@" + upstream.Listener.Addr().String()
	address := serve(t, newProxy(Rules{Granted: granting()}, nil, map[string]string{"HTTP_PROXY": own, "HTTPS_PROXY": own}))
	for request, want := range map[string]string{
		"CONNECT open.example:443 HTTP/1.1\r\n\r\nhello": "banner HELLO",
		"GET http://open.example/ HTTP/1.0\r\n\r\n":      "via upstream",
		"CONNECT blocked.example:443 HTTP/1.1\r\n\r\n":   "own proxy answered 403",
		"GET http://blocked.example/ HTTP/1.0\r\n\r\n":   "403 Forbidden",
		"TRACE http://open.example/ HTTP/1.0\r\n\r\n":    "400 Bad Request",
	} {
		answer := exchange(t, address, request)
		if !strings.Contains(answer, want) || strings.Contains(answer, login) || strings.Contains(answer, "secret") {
			t.Errorf("%q: got %q", request, answer)
		}
	}
}

func TestForwardServesMoreThanItsLimitInTurn(t *testing.T) {
	listener := listen(t)
	go Forward(t.Context(), listener, addresses("127.0.0.1"), shouter(t))
	for range connectionsAtOnce + 1 {
		conn := dial(t, listener.Addr().String(), "a")
		_ = conn.CloseWrite()
		if answer, err := io.ReadAll(conn); string(answer) != "A" {
			t.Fatalf("got %q, %v", answer, err)
		}
		_ = conn.Close()
	}
}

func TestTunnelsEndWithTheContext(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	listener := listen(t)
	go newProxy(Rules{Granted: granting("127.0.0.1")}, nil, nil).Serve(ctx, listener)
	conn := dial(t, listener.Addr().String(), fmt.Sprintf("CONNECT 127.0.0.1:%d HTTP/1.1\r\n\r\n", shouter(t)))
	_, _ = conn.Read(make([]byte, 1))
	stop()
	if _, err := io.ReadAll(conn); err != nil {
		t.Error(err)
	}
}
