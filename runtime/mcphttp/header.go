package mcphttp

import (
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/sse"
)

// header is Header.Get for a name that is already canonical.
func (x *exchange) header(name string) string {
	if values := x.Header[name]; len(values) > 0 {
		return values[0]
	}
	return ""
}

// singleHeader is header for a value that has no commas. Hosts and proxies that
// set a header under two spellings send it twice, on two lines or joined by a
// comma. Equal repeats are one value; unequal ones stay a list, which is no
// valid value.
func (x *exchange) singleHeader(name string) string {
	list := strings.Join(x.Header[name], ", ")
	first, rest, repeated := strings.Cut(list, ",")
	if !repeated {
		return list
	}
	first = strings.TrimSpace(first)
	for value := range strings.SplitSeq(rest, ",") {
		if strings.TrimSpace(value) != first {
			return list
		}
	}
	return first
}

// bodyIsJSON goes by the first type, as this header is repeated too.
func (x *exchange) bodyIsJSON() bool {
	mediaType := x.header("Content-Type")
	if i := strings.IndexAny(mediaType, ";,"); i >= 0 {
		mediaType = mediaType[:i]
	}
	return strings.EqualFold(strings.TrimSpace(mediaType), jsonType[0])
}

func (x *exchange) accept() string { return strings.ToLower(strings.Join(x.Header["Accept"], ",")) }

// acceptsStream reports whether the client does not rule out an event stream.
func (x *exchange) acceptsStream() bool {
	accept := x.accept()
	return accept == "" || strings.Contains(accept, sse.ContentType) || strings.Contains(accept, "*/*") || strings.Contains(accept, "text/*")
}

// expectsStream reports whether the client names event streams. A script that
// sends */* has always had plain JSON from a tool that sends nothing else.
func (x *exchange) expectsStream() bool { return strings.Contains(x.accept(), sse.ContentType) }

// headerBytes returns the size of the request's target and headers.
func (x *exchange) headerBytes() int { return len(x.r.RequestURI) + sizeOf(x.Header) }

func sizeOf(header map[string][]string) (size int) {
	const perValue = 64 // a map's entry and a string's header
	for name, values := range header {
		size += len(name)
		for _, value := range values {
			size += len(value) + perValue
		}
	}
	return size
}
