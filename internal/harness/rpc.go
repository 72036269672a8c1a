package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"iter"
	"strconv"
)

// The error codes of JSON-RPC with which a client refuses a request.
const InvalidParams, MethodNotFound = -32602, -32601

// rpcMessage is a request, a notification or an answer of JSON-RPC.
type rpcMessage struct {
	Version string          `json:"jsonrpc,omitempty"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *RPCError       `json:"error,omitempty"`
}

// RPCError is the refusal of a request.
type RPCError struct {
	Code    int             `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

func (e *RPCError) Error() string { return e.Message }

// RPCClient is our side of a conversation in one of the two JSON-RPC protocols.
type RPCClient interface {
	Run(peer *RPCPeer) error
	Notice(method string, params json.RawMessage)
	// Serve answers at once, as nobody attends the turn.
	Serve(method string, params json.RawMessage) (result any, refusal *RPCError)
	Conclude(err, exit error) Report
}

// RPCPeer takes a harness's messages one at a time, in their order. The ACP library's
// connection would not do: it closes on a burst of 1,024 notifications, as when a long
// session is loaded, and drops an answer that the harness's exit follows at once.
type RPCPeer struct {
	Version string // the value of the member jsonrpc; Codex has none

	client RPCClient
	out    io.Writer
	next   func() ([]byte, bool)
	calls  int
}

// DeliverRPC runs a job's command for as long as a client talks to it.
func DeliverRPC(ctx context.Context, job Job, client RPCClient) Report {
	var err error
	exit := converse(ctx, job, func(input io.WriteCloser, output io.Reader) {
		err = Talk(client, input, objects(output, job.watch))
	})
	return client.Conclude(err, exit)
}

// Talk runs a client's conversation with a harness that prints these lines.
func Talk(client RPCClient, out io.Writer, lines iter.Seq[[]byte]) error {
	next, stop := iter.Pull(lines)
	defer stop()
	return client.Run(&RPCPeer{client: client, out: out, next: next})
}

// Notify sends a notification without parameters.
func (p *RPCPeer) Notify(method string) { p.send(rpcMessage{Method: method}) }

// Receive hands the next message to the client.
func (p *RPCPeer) Receive() error {
	_, err := p.receive()
	return err
}

// send ignores a failure. A harness that is gone may have left last words to read.
func (p *RPCPeer) send(message rpcMessage) {
	message.Version = p.Version
	_ = json.NewEncoder(p.out).Encode(message)
}

// Call waits for a request's answer. The harness's refusal is an [*RPCError].
func (p *RPCPeer) Call(method string, params, result any) (err error) {
	p.calls++
	request := rpcMessage{ID: json.RawMessage(strconv.Itoa(p.calls)), Method: method}
	if request.Params, err = json.Marshal(params); err != nil {
		return err
	}
	p.send(request)
	for {
		switch message, err := p.receive(); {
		case err != nil:
			return err
		case message.Method != "" || !bytes.Equal(message.ID, request.ID):
		case message.Error != nil:
			return message.Error
		case result == nil:
			return nil
		default:
			return json.Unmarshal(message.Result, result)
		}
	}
}

// receive hands the next message to the client, unless it is an answer.
func (p *RPCPeer) receive() (message rpcMessage, err error) {
	line, more := p.next()
	if !more {
		return message, io.EOF
	}
	switch _ = json.Unmarshal(line, &message); { // what has another shape stays empty
	case message.Method == "":
	case message.ID == nil:
		p.client.Notice(message.Method, message.Params)
	default:
		result, refusal := p.client.Serve(message.Method, message.Params)
		answer := rpcMessage{ID: message.ID, Error: refusal}
		if refusal == nil {
			answer.Result, err = json.Marshal(result)
		}
		p.send(answer)
	}
	return message, err
}
