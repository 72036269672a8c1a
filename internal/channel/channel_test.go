package channel

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"example.com/gh-wake/wake/fault"
)

// open returns a channel that answers each call with its verb.
func open(t *testing.T) (*Server, *Client) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "channel.json")
	server, err := Listen(t.Context(), file, true, func(_ context.Context, call Call) Reply { return Reply{Text: call.Verb} })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	t.Setenv(Variable, file)
	client, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	return server, client
}

func wantAnswer(t *testing.T, client *Client, verb string) {
	t.Helper()
	if reply := client.Send(t.Context(), Call{Verb: verb}); reply.Text != verb || reply.Err() != nil {
		t.Errorf("%s got %+v", verb, reply)
	}
}

func wantRefusal(t *testing.T, reply Reply, kind fault.Kind, words string) {
	t.Helper()
	if err := reply.Err(); err == nil || fault.Of(err) != kind || !strings.Contains(err.Error(), words) || reply.Text != "" {
		t.Errorf("got %+v, want the fault %d with %q", reply, kind, words)
	}
}

func TestOneTurnsSecretOpensNoOtherChannel(t *testing.T) {
	_, own := open(t)
	other, _ := open(t)
	wantAnswer(t, own, "say")
	own.ticket.Address = other.Address()
	wantRefusal(t, own.Send(t.Context(), Call{Verb: "say"}), fault.Denied, "another turn's channel")
}

func TestAChannelDiesWithItsTurn(t *testing.T) {
	server, client := open(t)
	server.Close()
	wantRefusal(t, client.Send(t.Context(), Call{Verb: "say"}), fault.Failed, "channel is closed")
	if _, err := Open(); err == nil {
		t.Error("its file is still there")
	}
}

func TestGarbageIsRefusedAndHarmsNoLaterCall(t *testing.T) {
	server, client := open(t)
	post := func(body string) string {
		return "POST / HTTP/1.1\r\nHost: x\r\nAuthorization: " + client.ticket.Secret + "\r\nTransfer-Encoding: chunked\r\n\r\n" +
			strconv.FormatInt(int64(len(body)), 16) + "\r\n" + body + "\r\n0\r\n\r\n"
	}
	for _, row := range []struct{ name, sent, want string }{
		{"bytes", "\x00\xff\x13garbage\r\n\r\n", "400 Bad Request"},
		{"no JSON", post("say hello"), "no call of a verb"},
		{"deep JSON", post(`{"args":` + strings.Repeat("[", 20_000)), "no call of a verb"},
		{"a long body", post(`{"verb":"` + strings.Repeat("a", maxCallBytes)), "at most 256 KiB"},
		{"a long header", "POST / HTTP/1.1\r\nX: " + strings.Repeat("a", 4*maxHeaderBytes) + "\r\n\r\n", "431"},
	} {
		t.Run(row.name, func(t *testing.T) {
			conn, err := net.Dial("tcp", server.Address())
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = conn.Close() }()
			_, _ = io.WriteString(conn, row.sent)
			if answer, _ := io.ReadAll(conn); !strings.Contains(string(answer), row.want) {
				t.Errorf("got %q, want %q", answer, row.want)
			}
			wantAnswer(t, client, "read")
		})
	}
	long, _ := json.Marshal(strings.Repeat("a", maxCallBytes))
	wantRefusal(t, client.Send(t.Context(), Call{Verb: "say", Args: long}), fault.Misused, "at most 256 KiB")
}

func TestAFloodOfOneVerbLeavesTheOthersAndOtherTurns(t *testing.T) {
	_, other := open(t)
	_, client := open(t)
	var flood sync.WaitGroup
	replies := make([]Reply, 3*maxCallsOfVerb)
	for i := range replies {
		flood.Go(func() { replies[i] = client.Send(t.Context(), Call{Verb: "status"}) })
	}
	flood.Wait()
	answered := 0
	for _, reply := range replies {
		if reply.Err() == nil {
			answered++
		} else {
			wantRefusal(t, reply, fault.Failed, "one verb 60 times")
		}
	}
	if answered != maxCallsOfVerb {
		t.Errorf("%d calls were answered, want %d", answered, maxCallsOfVerb)
	}
	wantAnswer(t, client, "submit")
	wantAnswer(t, other, "status")
}
