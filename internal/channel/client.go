package channel

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
)

// Client is an agent's end of a channel.
type Client struct{ ticket ticket }

// Open returns the channel of the turn that this process runs in, or nil outside one.
func Open() (*Client, error) {
	file := os.Getenv(Variable)
	if file == "" {
		return nil, nil
	}
	var client Client
	if data, err := os.ReadFile(file); err != nil || json.Unmarshal(data, &client.ticket) != nil {
		return nil, errEnded
	}
	return &client, nil
}

// Confined reports whether the turn is, and so has no login of its own.
func (c *Client) Confined() bool { return c != nil && c.ticket.Confined }

// Send makes a call and waits for its reply.
func (c *Client) Send(ctx context.Context, call Call) Reply {
	body, err := json.Marshal(call)
	if err != nil {
		return Refusal(err)
	} else if len(body) > maxCallBytes {
		return Refusal(errTooLong)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+c.ticket.Address, bytes.NewReader(body))
	if err != nil {
		return Refusal(err)
	}
	request.Header.Set("Authorization", c.ticket.Secret)
	// A transport of its own uses no proxy.
	response, err := new(http.Transport).RoundTrip(request)
	if err != nil {
		return Refusal(errors.Join(ctx.Err(), errEnded))
	}
	defer func() { _ = response.Body.Close() }()
	var reply Reply
	if json.NewDecoder(response.Body).Decode(&reply) != nil {
		return Refusal(errEnded)
	}
	return reply
}
