package confine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/gh-wake/internal/testenv"
)

func init() {
	// It prints the answer to each URL, asked through the proxy even if that is a loopback one.
	roles["get"] = func(urls []string) {
		client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(must(url.Parse(os.Getenv("HTTPS_PROXY"))))}}
		for _, address := range urls {
			response, err := client.Get(address)
			do(err)
			fmt.Println(response.StatusCode, strings.TrimSpace(string(must(io.ReadAll(response.Body)))))
			_ = response.Body.Close()
		}
		syscall.Exit(0)
	}
	roles["dial"] = func(args []string) {
		if err := greeted(args[0], args[1]); err != nil {
			fmt.Println(err)
			syscall.Exit(1)
		}
		syscall.Exit(0)
	}
	roles["udp"] = func(args []string) {
		conn, err := net.Dial("udp", args[0])
		if err == nil {
			_, _ = conn.Write([]byte("inside"))
		}
		syscall.Exit(0)
	}
}

func webServer(t *testing.T) (address string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "page") }))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestTheProxyAnswersInside(t *testing.T) {
	onEach(t, systems, func(t *testing.T, r *rig) {
		granted, other := webServer(t), webServer(t)
		r.policy.Hosts = []Host{must(ParseHost(granted))}
		r.policy.Env = []string{"HTTPS_PROXY=http://ada:password@proxy.invalid"}
		box := r.open()
		output, _ := r.run(box, r.self, "get", "http://"+granted, "http://"+other)
		want := fmt.Sprintf("200 page\n403 the confinement refused %s, which is local or private; "+
			"to let it through, join with --host %[1]s\n", other)
		if output != want {
			t.Errorf("got %q", output)
		}
		if advice := box.Advice(nil); !slices.Equal(advice, []Denial{{"connecting to " + other, "--host", other}}) {
			t.Errorf("advised %v", advice)
		}
	})
}

func TestLoopbackHosts(t *testing.T) {
	onEach(t, mainSystems, func(t *testing.T, r *rig) {
		service := r.listen("tcp", "127.0.0.1:0")
		_, port, _ := net.SplitHostPort(service)
		for host, reached := range map[string]bool{
			"localhost:" + port: true, "localhost": true, "127.0.0.1": true, "127.0.0.2:" + port: false, "localhost:65535": false,
		} {
			r.policy.Hosts = []Host{must(ParseHost(host))}
			want := reached || !r.namespaces() && !r.kernel.Sockets
			if output, status := r.run(r.open(), r.self, "dial", "tcp", "localhost:"+port); (status == 0) != want {
				t.Errorf("with --host %s: %d, %s", host, status, output)
			}
		}
	})
}

func TestLoopbackHostsOnALowPortWorkOrAreNamed(t *testing.T) {
	r := systems[0].rig(t)
	r.policy.Hosts = []Host{must(ParseHost("localhost:80"))}
	if os.Getuid() == 0 {
		r.sh(r.open(), `grep -q '0100007F:0050 ' /proc/net/tcp; grep -q 'CapEff:.0*$' /proc/self/status`)
	} else if _, err := open(t.Context(), r.machine, r.policy); err == nil || !strings.Contains(err.Error(), "localhost:80") {
		t.Errorf("got %v", err)
	}
}

// A cloud's metadata is on port 80, which a low port of the test's own stands for.
func TestInAContainerLowPortsAreRefused(t *testing.T) {
	r := systems[3].rig(t)
	if !r.kernel.OnlyPorts() {
		testenv.Lacking(t, errors.New("this kernel's Landlock does not govern TCP"))
	}
	own, err := net.Listen("tcp", "127.0.0.1:1021")
	if err != nil {
		t.Skipf("only root can open a low port: %v", err)
	}
	defer func() { _ = own.Close() }()
	if output, _ := r.run(r.open(), r.self, "dial", "tcp", own.Addr().String()); !strings.Contains(output, "permission denied") {
		t.Errorf("got %q", output)
	}
}

func TestTwoBoxesDoNotReachEachOthersServers(t *testing.T) {
	onEach(t, mainSystems, func(t *testing.T, r *rig) {
		if !r.namespaces() && !r.kernel.Sockets {
			t.Skip("this machine leaves the network open")
		}
		first := must(r.open().Command(r.work, []string{"sh", "-c", `echo "${HTTPS_PROXY#http://}"; cat`}))
		input, output := must(first.StdinPipe()), must(first.StdoutPipe())
		do(first.Start())
		var address string
		must(fmt.Fscanln(output, &address))
		if text, _ := r.run(r.open(), r.self, "dial", "tcp", address); !strings.Contains(text, "connection refused") {
			t.Errorf("got %q", text)
		}
		do(errors.Join(input.Close(), first.Wait()))
	})
}

func TestListedIsEnforcedOrRefused(t *testing.T) {
	onEach(t, systems, func(t *testing.T, r *rig) {
		r.policy.Listed, r.policy.Hosts = true, []Host{must(ParseHost(webServer(t)))}
		if !r.namespaces() && !r.kernel.Sockets {
			_, err := open(context.Background(), r.machine, r.policy)
			if refusal, is := errors.AsType[Unavailable](err); !is || !strings.Contains(refusal.Cause, "--network listed needs bubblewrap") {
				t.Errorf("got %v", err)
			}
			return
		}
		box := r.open()
		output, _ := r.run(box, r.self, "get", "http://"+r.policy.Hosts[0].String(), "http://other.invalid")
		if !strings.HasPrefix(output, "200 page\n403 the confinement refused other.invalid:80, which is not listed") {
			t.Errorf("got %q", output)
		}
		server := must(net.ListenPacket("udp", "127.0.0.1:0"))
		defer func() { _ = server.Close() }()
		r.run(box, r.self, "udp", server.LocalAddr().String())
		must(server.WriteTo([]byte("outside"), server.LocalAddr()))
		first := make([]byte, 10)
		if n, _, _ := server.ReadFrom(first); string(first[:n]) != "outside" {
			t.Errorf("a datagram came from %q", first[:n])
		}
	})
}

func TestAGrantedSocketWorksOrIsNamed(t *testing.T) {
	onEach(t, systems, func(t *testing.T, r *rig) {
		socket := r.listen("unix", r.in("db.sock"))
		r.policy.Write = append(r.policy.Write, socket)
		if r.namespaces() || r.kernel.UnixSockets() {
			r.sh(r.open(), `"$@"`, r.self, "dial", "unix", socket)
		} else if _, err := open(context.Background(), r.machine, r.policy); err == nil ||
			!strings.Contains(err.Error(), "--write "+socket+", which is a socket, needs bubblewrap") {
			t.Errorf("got %v", err)
		}
	})
}
