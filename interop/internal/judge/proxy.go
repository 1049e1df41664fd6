package judge

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httputil"
)

// Proxy returns a handler that reads each request whole before p passes it on.
// net/http closes a body when its response starts. If p has yet to see the end of
// that body, it drops the connection behind it, and so cuts a stream short.
func Proxy(p *httputil.ReverseProxy) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		p.ServeHTTP(w, r)
	})
}
