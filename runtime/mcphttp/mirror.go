package mcphttp

import (
	"net/http"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// checkMirrors compares the headers that proxies route by with the body that
// the server acts on. It returns what is wrong, or "".
func (x *exchange) checkMirrors(version string) string {
	m := &x.Msg
	if version != string(wire.Unquote(m.Version)) || version == "" {
		return x.mismatch(wire.HeaderVersion, wire.Text(m.Version))
	}
	// Unlike the version, these are never repeated: a proxy that refuses one
	// name would let "name, name" pass.
	if !x.headerIs(wire.HeaderMethod, []byte(m.Method)) {
		return x.mismatch(wire.HeaderMethod, m.Method)
	}
	if subject := m.Subject(); subject.Kind() == mcpjson.String {
		return x.checkMirror(wire.HeaderName, subject)
	}
	return ""
}

// checkMirroredArguments is checkMirrors for the headers that a tool declares.
func (x *exchange) checkMirroredArguments() string {
	m := &x.Msg
	if m.Method != wire.CallTool {
		return ""
	}
	for _, p := range x.h.server.HeaderParams(wire.Unquote(m.Name)) {
		name := http.CanonicalHeaderKey(wire.HeaderParamPrefix + p.Name)
		if p.Hidden(m.Arguments) {
			return "the argument that the " + name + " header mirrors must be sent in plain objects, not inside a string"
		}
		if problem := x.checkMirror(name, p.Argument(m.Arguments)); problem != "" {
			return problem
		}
	}
	return ""
}

func (x *exchange) headerIs(name string, want []byte) bool {
	values := x.Header[name]
	return len(values) == 1 && values[0] == string(want)
}

func (x *exchange) checkMirror(name string, value mcpjson.Raw) string {
	want, mirrored := wire.HeaderText(value)
	values := x.Header[name]
	if !mirrored {
		if len(values) > 0 {
			return "the " + name + " header has no value in the body to match"
		}
		return ""
	}
	if len(values) != 1 {
		return x.mismatch(name, want)
	}
	got, legal := wire.DecodeHeader(values[0])
	if !legal {
		return "the " + name + " header must be printable ASCII, or valid base64 between =?base64? and ?="
	}
	if value.Kind() == mcpjson.Number {
		got, _ = wire.HeaderText(mcpjson.Raw(got)) // 42.0 is 42
	}
	if got != want {
		return x.mismatch(name, want)
	}
	return ""
}

func (x *exchange) mismatch(name, want string) string {
	switch values := x.Header[name]; len(values) {
	case 0:
		return "the " + name + " header is missing; the body has " + wire.Quote(want)
	case 1:
		return "the " + name + " header is " + wire.Quote(values[0]) + ", but the body has " + wire.Quote(want)
	}
	return "the " + name + " header is repeated"
}
