package ghsource

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/times"
)

const (
	maxAttempts    = 4
	firstPause     = 150 * time.Millisecond
	attemptTimeout = 45 * time.Second
	// A longer wait for a rate limit is an error instead, so that no command hangs.
	maxLimitWait = 90 * time.Second
)

// errUnavailable marks a fault that may pass, or yield to a smaller page.
var errUnavailable = errors.New("GitHub did not answer")

// callOptions travel in a request's context.
type callOptions struct {
	attempts int          // if not maxAttempts
	urgent   bool         // it does not wait for a rate limit
	polling  bool         // usually free, so it may touch the reserve
	preview  string       // a preview of GraphQL's that the request needs
	omitted  features     // what to take out of a query
	errors   *graphErrors // receives a GraphQL answer's errors
}

type callKey struct{}

func optionsOf(ctx context.Context) callOptions {
	options, _ := ctx.Value(callKey{}).(callOptions)
	return options
}

func withOptions(ctx context.Context, change func(*callOptions)) context.Context {
	options := optionsOf(ctx)
	change(&options)
	return context.WithValue(ctx, callKey{}, options)
}

// once is for a request that is not safe to repeat, unless GitHub has refused it.
func once(ctx context.Context) context.Context {
	return withOptions(ctx, func(o *callOptions) { o.attempts = 1 })
}

// nowOrNever is for a request that rests on what has just been read, which any wait would make stale.
func nowOrNever(ctx context.Context) context.Context {
	return withOptions(ctx, func(o *callOptions) { o.attempts, o.urgent = 1, true })
}

func polling(ctx context.Context) context.Context {
	return withOptions(ctx, func(o *callOptions) { o.polling = true })
}

// retrier repeats requests through passing faults and rate limits. A retrying library would not do:
// GraphQL reports both with HTTP 200, and a wait for a limit or a renewed token is no attempt.
type retrier struct {
	*Client
	cache       etagCache
	token       *Token
	purpose     string // what messages call the token
	cure        string // for a 401
	rest, graph meter
}

func (r *retrier) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, options, quota := req.Context(), optionsOf(req.Context()), &r.rest
	isGraphQL := req.Method == http.MethodPost && strings.HasSuffix(req.URL.Path, "/graphql")
	if isGraphQL {
		quota = &r.graph
	}
	if err := quota.check(options.polling, r.Now()); err != nil {
		return nil, err
	}
	payload, err := payloadOf(req, options.omitted)
	if err != nil {
		return nil, err
	}
	attempts, renewed := cmp.Or(options.attempts, maxAttempts), false
	for attempt, waits := 1, 0; ; attempt++ {
		token, err := r.token.Value()
		if err != nil {
			return nil, err
		}
		resp, body, err := r.send(req, token, payload)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
			return nil, fmt.Errorf("%w; add the authority that signed the certificate of %s to this machine's "+
				"trust store", err, req.URL.Host)
		}
		pause := firstPause<<(attempt-1) + rand.N(firstPause)
		if err == nil {
			var found graphErrors
			if isGraphQL && resp.StatusCode == http.StatusOK {
				found, body = splitGraphErrors(body)
			}
			wait, limited := quota.observe(resp, body, found, r.Now(), time.Minute<<waits)
			switch {
			case limited && (options.urgent || wait > maxLimitWait || waits == maxAttempts-1):
				return nil, quota.pause(r.Now().Add(wait))
			case limited:
				r.Notify(fmt.Sprintf("waiting %s for GitHub's rate limit", times.Short(wait)))
				pause, waits, attempt = wait, waits+1, attempt-1
			case resp.StatusCode == http.StatusUnauthorized && !renewed && r.token.renew(token):
				pause, renewed, attempt = 0, true, attempt-1
			case resp.StatusCode == http.StatusUnauthorized:
				return nil, fault.Denied.Errorf("GitHub refused the %s; %s", describeRefused(r.purpose, token), r.cure)
			case resp.StatusCode >= http.StatusInternalServerError && resp.StatusCode != http.StatusNotImplemented:
				err = fmt.Errorf("HTTP %d", resp.StatusCode)
			case found.timedOut():
				err = errors.New("the query timed out")
			default:
				if options.errors != nil {
					*options.errors = found
				}
				resp.Body = io.NopCloser(bytes.NewReader(body))
				return resp, nil
			}
		}
		if err != nil && attempt >= attempts {
			return nil, fmt.Errorf("%w (%w); try again later", errUnavailable, err)
		}
		if err := r.sleep(ctx, pause); err != nil {
			return nil, err
		}
	}
}

func (r *retrier) send(req *http.Request, token string, payload []byte) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeout(req.Context(), attemptTimeout)
	defer cancel() // the body is in memory by then
	attempt, err := http.NewRequestWithContext(ctx, req.Method, req.URL.String(), bytes.NewReader(payload))
	if err != nil {
		return nil, nil, err
	}
	maps.Copy(attempt.Header, req.Header)
	attempt.Header.Set("Authorization", "Bearer "+token)
	if preview := optionsOf(ctx).preview; preview != "" {
		attempt.Header.Set("GraphQL-Features", preview)
	}
	return r.cache.fetch(attempt)
}

func payloadOf(req *http.Request, omitted features) ([]byte, error) {
	if req.Body == nil {
		return nil, nil
	}
	payload, err := io.ReadAll(req.Body)
	if err != nil || omitted == 0 {
		return payload, err
	}
	return omitted.omitFrom(payload)
}
