package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
)

type pullRequest struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	Head   struct {
		Ref string `json:"ref"`
		SHA string `json:"sha"`
	} `json:"head"`
}

type commitStatus struct {
	State   string `json:"state"`
	Context string `json:"context"`
}

// runChecks is CI's part. It fails one issue's first commit, and passes all others.
func (d *demo) runChecks(ctx context.Context) error {
	var open []pullRequest
	if err := call(ctx, http.MethodGet, "/pulls", nil, &open); err != nil {
		return err
	}
	for _, pull := range open {
		check := commitStatus{"success", "tests"}
		if pull.Head.Ref == fmt.Sprint("wake/issue-", failingIssue) && !d.failed {
			check.State, d.failed = "failure", true
		}
		if err := call(ctx, http.MethodPost, "/statuses/"+pull.Head.SHA, check, nil); err != nil {
			return err
		}
	}
	return nil
}

// mergeAll is the maintainer's part.
func mergeAll(ctx context.Context) error {
	var open []pullRequest
	if err := call(ctx, http.MethodGet, "/pulls", nil, &open); err != nil {
		return err
	}
	for _, pull := range open {
		if err := call(ctx, http.MethodPut, fmt.Sprintf("/pulls/%d/merge", pull.Number), struct{}{}, nil); err != nil {
			return err
		}
	}
	return nil
}

// call sends a request about the repository, as the maintainer.
func call(ctx context.Context, method, path string, body, into any) error {
	var payload bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&payload).Encode(body); err != nil {
			return err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method,
		os.Getenv("GITHUB_API_URL")+"/repos/"+os.Getenv("GH_REPO")+path, &payload)
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+maintainer)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer func() { _ = resp.Body.Close() }()
	answer, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode >= http.StatusBadRequest {
		err = fmt.Errorf("%s %s: %s: %s", method, path, resp.Status, answer)
	}
	if err == nil && into != nil {
		err = json.Unmarshal(answer, into)
	}
	return err
}
