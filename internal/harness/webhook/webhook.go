// Package webhook posts a signed prompt to an address from the machine's config.
package webhook

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/wake/model"
)

const (
	webhookTimeout = 30 * time.Second
	minSecretBytes = 16
)

// Descriptor describes the adapter webhook.
var Descriptor = harness.Descriptor{
	Adapters: []config.Adapter{config.AdapterWebhook}, Deliver: deliver,
	Check: func(sub config.Subscription) error {
		_, err := readSecret(sub.SecretFile)
		return err
	},
}

func readSecret(path string) (string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("the webhook's secret cannot be read: %w", err)
	}
	secret := strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))
	if len(secret) < minSecretBytes {
		return "", fmt.Errorf("%s holds fewer than %d characters; put a long random secret in it", path, minSecretBytes)
	}
	return secret, nil
}

type webhookBody struct {
	Pulse  model.PulseID `json:"pulse"`
	Agent  model.Name    `json:"agent"`
	Item   model.Ref     `json:"item"`
	Kind   model.Kind    `json:"kind"`
	SentAt time.Time     `json:"sentAt"` // signed, so that a receiver can refuse a replay
	Prompt string        `json:"prompt"`
}

func signedRequest(ctx context.Context, job harness.Job) (*http.Request, error) {
	secret, secretErr := readSecret(job.Subscription.SecretFile)
	body, err := json.Marshal(webhookBody{
		job.Pulse, job.Subscription.Agent, job.Entry.Item, job.Entry.Kind, time.Now().UTC().Truncate(time.Second),
		job.Prompt(),
	})
	if err = cmp.Or(secretErr, err); err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, job.Subscription.URL, bytes.NewReader(body))
	if err != nil {
		return nil, withoutURL(err)
	}
	signature := hmac.New(sha256.New, []byte(secret))
	signature.Write(body)
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "User-Agent": {"gh-wake"}, "X-Wake-Delivery": {string(job.Pulse)},
		"X-Wake-Signature-256": {fmt.Sprintf("sha256=%x", signature.Sum(nil))},
	}
	return request, nil
}

// deliver sends once. A second try could start a second turn.
func deliver(ctx context.Context, job harness.Job) (report harness.Report) {
	request, err := signedRequest(ctx, job)
	if err != nil {
		return harness.MachineFault("its webhook cannot be called: %v", err)
	}
	// A redirect would take the prompt to an address that nobody configured.
	client := http.Client{
		Timeout:       webhookTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		// It names the host, so it stays here.
		_ = os.WriteFile(job.Files.Stderr, []byte(withoutURL(err).Error()+"\n"), 0o600)
		report.BlameVendor("its webhook did not answer")
		return report
	}
	answer, _ := io.ReadAll(io.LimitReader(response.Body, harness.TailBytes))
	_ = response.Body.Close()
	_ = os.WriteFile(job.Files.Stdout, answer, 0o600) // it is only a log

	switch status, detail := response.StatusCode, "its webhook answered "+strconv.Itoa(response.StatusCode); {
	case status == http.StatusTooManyRequests:
		report.Limit(detail, retryAfter(response.Header.Get("Retry-After")))
	case status >= http.StatusInternalServerError:
		report.BlameVendor(detail)
	case status >= http.StatusMultipleChoices:
		report.BlameMachine(detail + "; check its address and secret")
	default:
		if report.Finish(string(answer)); report.Envelope == nil || report.Envelope.Ready {
			return harness.AwaitCheckins(ctx, job)
		}
		if report.Outcome == model.Finished {
			report.Outcome, report.Detail = model.NoSend, "its webhook said that it is not ready"
		}
	}
	return report
}

// withoutURL drops the address from an error, as it may hold a secret.
func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

func retryAfter(header string) time.Time {
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil {
		return time.Now().Add(time.Duration(seconds) * time.Second)
	}
	at, _ := http.ParseTime(header) // zero leaves the wait to the rules
	return at
}
