package drive

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
)

// socket is the Streamable HTTP transport on one kept-alive connection. It
// writes its own requests: http.Client costs more than the fastest servers do.
type socket struct {
	conn     net.Conn
	r        *bufio.Reader
	host     string
	revision string
	session  string
	token    string
	request  []byte
	body     bytes.Buffer
}

func (s *socket) notify(line []byte) error {
	_, err := s.exchange(line, "", "")
	return err
}

func (s *socket) exchange(line []byte, method, tool string) ([]byte, error) {
	b := append(s.request[:0], "POST /mcp HTTP/1.1\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream\r\n"...)
	b = appendHeader(b, "Host", s.host)
	b = appendHeader(b, "Mcp-Session-Id", s.session)
	if s.token != "" {
		b = appendHeader(b, "Authorization", "Bearer "+s.token)
	}
	if method != "initialize" {
		b = appendHeader(b, "Mcp-Protocol-Version", s.revision)
	}
	if s.revision == Modern {
		b = appendHeader(appendHeader(b, "Mcp-Method", method), "Mcp-Name", tool)
	}
	s.request = append(fmt.Appendf(b, "Content-Length: %d\r\n\r\n", len(line)), line...)
	if _, err := s.conn.Write(s.request); err != nil {
		return nil, err
	}

	resp, err := http.ReadResponse(s.r, nil)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	s.body.Reset()
	if _, err := s.body.ReadFrom(resp.Body); err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK && resp.StatusCode != http.StatusAccepted {
		return nil, fmt.Errorf("HTTP %s: %.300s", resp.Status, s.body.Bytes())
	}
	if method == "initialize" {
		s.session = resp.Header.Get("Mcp-Session-Id")
	}
	return s.body.Bytes(), nil
}

func appendHeader(b []byte, name, value string) []byte {
	if value == "" {
		return b
	}
	return append(append(append(append(b, name...), ": "...), value...), "\r\n"...)
}

// Together makes calls in turn on all the connections at once, and returns how
// many it made.
func Together(connections []*Calls, span Span) (int, error) {
	counts, errs := make([]int, len(connections)), make([]error, len(connections))
	var wg sync.WaitGroup
	for i, calls := range connections {
		wg.Go(func() {
			latencies, err := calls.InTurn(span)
			counts[i], errs[i] = len(latencies), err
		})
	}
	wg.Wait()
	total := 0
	for _, n := range counts {
		total += n
	}
	return total, errors.Join(errs...)
}
