// Package forgetest runs a fake GitHub or GitLab on loopback. Each holds one
// pull or merge request, and can be told to fail.
package forgetest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"unicode/utf8"
)

// What both servers know, and what their Env names.
const (
	Token   = "fake-token-5ecre7"
	Repo    = "acme/infra"
	Request = 7
	Commit  = "0123456789abcdef0123456789abcdef01234567"
)

// Op is a kind of API request.
type Op string

// The requests that the servers answer.
const (
	User   Op = "user"
	Viewer Op = "viewer" // GitHub's GraphQL query
	List   Op = "list"
	Create Op = "create"
	Update Op = "update"
	Delete Op = "delete"
)

// Comment is a stored comment.
type Comment struct {
	ID     int64
	Author string
	Body   string
}

// Server is a fake forge. Change its fields only between runs of the client.
type Server struct {
	// URL is the website's address, and APIURL that of the REST API.
	URL, APIURL string
	// Env holds the variables of a CI job for the request, with the token.
	Env map[string]string
	// Self is the token's account. On GitHub a "[bot]" suffix makes /user answer 403.
	Self string
	// ViewerLogin replaces Self in GitHub's GraphQL answer.
	ViewerLogin string
	// LinkHost replaces the scheme and host in Link headers, and makes GitLab leave out X-Next-Page.
	LinkHost string

	mux      *http.ServeMux
	dialect  dialect
	mu       sync.Mutex
	comments []Comment
	lastID   int64
	faults   map[Op][]Fault
	calls    []Op
}

// dialect is how one forge differs from the other on the wire.
type dialect struct {
	authorized   func(*http.Request) bool
	encode       func(Comment) json.RawMessage
	store        func(body string) string
	maxBody      int // characters
	tooLong      int // status
	defaultPage  int
	newestFirst  bool
	nextPageName string // header
}

func start(t testing.TB, self string, d dialect) *Server {
	s := &Server{Self: self, mux: http.NewServeMux(), dialect: d, faults: map[Op][]Fault{}}
	server := httptest.NewServer(s.mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Getenv looks a variable up in Env.
func (s *Server) Getenv(name string) string { return s.Env[name] }

// Environ returns Env as NAME=value strings.
func (s *Server) Environ() []string {
	var environ []string
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		environ = append(environ, name+"="+s.Env[name])
	}
	return environ
}

// Add stores a comment exactly as given.
func (s *Server) Add(author, body string) Comment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.add(author, body)
}

// Comments returns the stored comments, oldest first.
func (s *Server) Comments() []Comment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.comments)
}

// Calls returns how many requests of a kind have arrived, failed ones included.
func (s *Server) Calls(op Op) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(s.calls), func(call Op) bool { return call != op }))
}

func (s *Server) add(author, body string) Comment {
	s.lastID++
	s.comments = append(s.comments, Comment{ID: s.lastID, Author: author, Body: body})
	return s.comments[len(s.comments)-1]
}

func (s *Server) handle(pattern string, op Op, serve http.HandlerFunc) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calls = append(s.calls, op)
		switch {
		case !s.dialect.authorized(r):
			refuse(w, http.StatusUnauthorized, "Bad credentials")
		case len(s.faults[op]) > 0:
			s.nextFault(op).inject(w, r, serve)
		default:
			serve(w, r)
		}
	})
}

func (s *Server) list(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	page, size := 1, s.dialect.defaultPage
	if n, err := strconv.Atoi(query.Get("page")); err == nil {
		page = max(n, 1)
	}
	if n, err := strconv.Atoi(query.Get("per_page")); err == nil {
		size = min(max(n, 1), 100)
	}
	all := slices.Clone(s.comments)
	if s.dialect.newestFirst && query.Get("sort") != "asc" {
		slices.Reverse(all)
	}
	if page*size < len(all) {
		host := s.LinkHost
		if host == "" {
			host = "http://" + r.Host
			if name := s.dialect.nextPageName; name != "" {
				w.Header().Set(name, strconv.Itoa(page+1))
			}
		}
		query.Set("page", strconv.Itoa(page+1))
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, host, r.URL.EscapedPath(), query.Encode()))
	}
	encoded := []json.RawMessage{}
	for _, c := range all[min((page-1)*size, len(all)):min(page*size, len(all))] {
		encoded = append(encoded, s.dialect.encode(c))
	}
	reply(w, http.StatusOK, toJSON(encoded))
}

func (s *Server) create(w http.ResponseWriter, r *http.Request) {
	if body, ok := s.readBody(w, r); ok {
		reply(w, http.StatusCreated, s.dialect.encode(s.add(s.Self, body)))
	}
}

// update edits anyone's comment, as a maintainer's token can, so that a client's mistake shows.
func (s *Server) update(w http.ResponseWriter, r *http.Request) {
	i, found := s.find(w, r)
	if !found {
		return
	}
	if body, ok := s.readBody(w, r); ok {
		s.comments[i].Body = body
		reply(w, http.StatusOK, s.dialect.encode(s.comments[i]))
	}
}

func (s *Server) delete(w http.ResponseWriter, r *http.Request) {
	if i, found := s.find(w, r); found {
		s.comments = slices.Delete(s.comments, i, i+1)
		w.WriteHeader(http.StatusNoContent)
	}
}

func (s *Server) find(w http.ResponseWriter, r *http.Request) (int, bool) {
	i := slices.IndexFunc(s.comments, func(c Comment) bool { return strconv.FormatInt(c.ID, 10) == r.PathValue("id") })
	if i < 0 {
		refuse(w, http.StatusNotFound, "Not Found")
	}
	return i, i >= 0
}

func (s *Server) readBody(w http.ResponseWriter, r *http.Request) (string, bool) {
	var request struct{ Body string }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || request.Body == "" {
		refuse(w, http.StatusBadRequest, "body is missing")
		return "", false
	}
	if utf8.RuneCountInString(request.Body) > s.dialect.maxBody {
		refuse(w, s.dialect.tooLong, "body is too long")
		return "", false
	}
	return s.dialect.store(request.Body), true
}

func reply(w http.ResponseWriter, status int, body json.RawMessage) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that hung up is the test's to notice
}

func refuse(w http.ResponseWriter, status int, message string) {
	reply(w, status, toJSON(map[string]string{"message": message}))
}

func toJSON[T any](value T) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
