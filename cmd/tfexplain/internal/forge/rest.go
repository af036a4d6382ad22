package forge

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
)

// restClient calls the JSON APIs of Azure DevOps and Bitbucket. Five requests each do not
// justify their own clients, which are large, and which choose hosts and retries for themselves.
type restClient struct {
	http   *http.Client
	header http.Header
}

func newRESTClient(t *Target, authorization string) restClient {
	return restClient{http: t.httpClient(), header: http.Header{
		"Authorization": {authorization},
		"Accept":        {"application/json"},
		"Content-Type":  {"application/json"},
		"User-Agent":    {userAgent},
	}}
}

func basicAuthorization(userAndPassword string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(userAndPassword))
}

// call sends the request body, unless it is nil, and decodes the reply into answer, unless that is nil.
func (c restClient) call(ctx context.Context, method, url string, body, answer any) error {
	var encoded bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&encoded).Encode(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, url, &encoded)
	if err != nil {
		return err
	}
	request.Header = c.header.Clone()
	reply, err := c.http.Do(request)
	if err != nil {
		return failureOf(err)
	}
	defer reply.Body.Close()
	switch {
	case reply.StatusCode == http.StatusNonAuthoritativeInfo:
		// Azure DevOps answers a bad token with its sign-in page under this status.
		return &requestError{status: http.StatusUnauthorized, message: "it sent its sign-in page"}
	case answer != nil:
		return failureOf(json.NewDecoder(reply.Body).Decode(answer))
	}
	return nil
}
