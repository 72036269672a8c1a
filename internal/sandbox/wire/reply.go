package wire

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"example.com/gh-wake/internal/sandbox/hub"
)

// Reply is an answer that has not been sent, so that a fault can replace it.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

func NewReply(status int, contentType string, body []byte) *Reply {
	return (&Reply{status, http.Header{}, body}).With("Content-Type", contentType)
}

// With sets a header, unless its value is empty.
func (r *Reply) With(header string, value any) *Reply {
	if value != "" {
		r.Header.Set(header, fmt.Sprint(value))
	}
	return r
}

func JSON(status int, value any) *Reply {
	body, err := json.Marshal(value)
	if err != nil {
		return ToReply(err)
	}
	return NewReply(status, "application/json; charset=utf-8", body)
}

func Text(status int, text string) *Reply {
	return NewReply(status, "text/plain; charset=utf-8", []byte(text))
}

func NoContent() *Reply { return NewReply(http.StatusNoContent, "", nil) }

func Redirect(url string) *Reply { return NewReply(http.StatusFound, "", nil).With("Location", url) }

// Fields are the members of an object, in REST's JSON and in GraphQL. They are not the client's structs,
// so that a name which it misspells is not misspelt here too.
type Fields map[string]any

func (f Fields) With(more Fields) Fields {
	maps.Copy(f, more)
	return f
}

func OrNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

const OctetStream = "application/octet-stream"

// ErrorOr is for handlers and resolvers, which answer with either.
func ErrorOr(err error, value any) any {
	if err != nil {
		return err
	}
	return value
}

// ToReply takes an error, a *Reply, or a value to send as JSON. Nil fields mean "Not Found".
func ToReply(result any) *Reply {
	switch result := result.(type) {
	case error:
		e := hub.AsRefusal(result)
		if e.Status == http.StatusUnprocessableEntity {
			return Error(e.Status, "Validation Failed", e.Detail)
		}
		return Error(e.Status, e.Message)
	case *Reply:
		return result
	case Fields:
		if result == nil {
			return ToReply(hub.ErrNotFound)
		}
	}
	return JSON(http.StatusOK, result)
}

func Error(status int, message string, details ...hub.Detail) *Reply {
	docs := "https://docs.github.com/rest"
	if strings.Contains(message, "secondary rate limit") {
		docs += "/overview/rate-limits-for-the-rest-api#about-secondary-rate-limits"
	}
	body := Fields{"message": message, "documentation_url": docs, "status": strconv.Itoa(status)}
	if details != nil {
		body["errors"] = details
	}
	return JSON(status, body)
}
