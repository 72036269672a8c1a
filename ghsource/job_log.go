package ghsource

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"example.com/gh-wake/wake/model"
)

const (
	logTimeout  = 30 * time.Second
	maxLogBytes = 256 << 20
	logTail     = 2 << 20 // a job ends soon after it fails, so only this much is kept
)

// jobLog returns the end of a job's log. GitHub sends the reader on to another host, which gets no token.
func (a *api) jobLog(ctx context.Context, repo model.Repo, job int64) (string, error) {
	address, resp, err := a.rest.Actions.GetWorkflowJobLogs(ctx, repo.Owner(), repo.Name(), job, 0)
	switch {
	case err == nil:
		return downloadTail(ctx, address)
	case resp != nil && resp.StatusCode == http.StatusForbidden:
		return "", errors.New("the token may not read it; give it actions: read")
	case resp != nil && (resp.StatusCode == http.StatusNotFound || resp.StatusCode == http.StatusGone):
		return "", errors.New("GitHub does not have it; it may have expired")
	}
	return "", plain(err)
}

func downloadTail(ctx context.Context, address *url.URL) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, logTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return "", plain(err)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", plain(err) // without the address, which is a permission
	}
	defer func() { _ = resp.Body.Close() }()
	if resp.StatusCode != http.StatusOK {
		return "", fmt.Errorf("its host answered HTTP %d; try again", resp.StatusCode)
	}
	var tail bytes.Buffer
	for read := 0; read < maxLogBytes; read += logTail {
		_, err := io.CopyN(&tail, resp.Body, logTail)
		if tail.Next(max(0, tail.Len()-logTail)); errors.Is(err, io.EOF) {
			return tail.String(), nil
		} else if err != nil {
			return "", fmt.Errorf("its download broke off (%w); try again", err)
		}
	}
	return "", fmt.Errorf("it is larger than %d MB", maxLogBytes>>20)
}
