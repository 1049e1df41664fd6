package wire

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// BOM is the byte-order mark, which some writers put before a message.
const BOM = "\uFEFF"

// A Message is a JSON-RPC message, with the parameters that route a request
// picked out in the same pass. Every Raw points into Data.
type Message struct {
	Data   mcpjson.Raw
	Batch  bool // Data is an array, and nothing else is set
	ID     mcpjson.Raw
	Method string
	Result mcpjson.Raw
	Error  mcpjson.Raw

	// From params.
	Name, URI, TaskID, Arguments, InputResponses, RequestState mcpjson.Raw
	// From params._meta.
	Version, Capabilities, ClientInfo, LogLevel, ProgressToken mcpjson.Raw
	// Meta is all of params._meta, or nil if the fields above hold all that it has.
	Meta mcpjson.Raw

	problem string // the first reason why the message is not valid JSON-RPC
}

// A Fault says why a message was refused.
type Fault struct {
	Code    int
	Message string
}

// IsRequest reports whether the message wants an answer.
func (m *Message) IsRequest() bool { return m.Method != "" && m.ID != nil }

// Stateless reports whether the message brings its own context, as a modern
// request does, and so inherits nothing from a session.
func (m *Message) Stateless() bool { return m.Version != nil || m.Capabilities != nil }

// Complete reports whether a stateless request has all the _meta it needs.
func (m *Message) Complete() bool {
	return m.Version.Kind() == mcpjson.String && (m.Capabilities.Kind() == mcpjson.Object || EmptyArray(m.Capabilities))
}

// Param returns a parameter that has no field. It scans the message again.
func (m *Message) Param(name string) mcpjson.Raw { return m.Data.Get("params").Get(name) }

// Subject returns the parameter that NameParam names.
func (m *Message) Subject() mcpjson.Raw {
	switch NameParam(m.Method) {
	case "name":
		return m.Name
	case "uri":
		return m.URI
	case "taskId":
		return m.TaskID
	}
	return nil
}

// Parse reads one message. After a fault, ID is set if an answer can carry it.
func (m *Message) Parse(s *mcpjson.Scanner, data []byte, maxDepth int) *Fault {
	*m = Message{Data: data}
	s.Reset(data, maxDepth)
	if s.Enter() {
		m.readEnvelope(s)
	} else if m.Batch = s.Value().Kind() == mcpjson.Array; !m.Batch {
		m.refuse("a message must be a JSON object")
	}
	err := s.End()
	if kind := m.ID.Kind(); kind != mcpjson.String && kind != mcpjson.Number {
		if m.ID != nil && m.Method != "" {
			m.refuse(`"id" must be a string or a number`)
		}
		m.ID = nil
	}
	switch {
	case err == nil && m.problem == "":
		return nil
	case m.Result != nil || m.Error != nil:
		m.ID = nil // the id of a response is not the client's to be answered by
	}
	switch {
	case errors.Is(err, mcpjson.ErrTooDeep):
		return &Fault{CodeInvalidRequest, "JSON is nested deeper than the limit of " + strconv.Itoa(maxDepth) + " levels (Options.MaxDepth)"}
	case err != nil:
		return &Fault{CodeParseError, "parse error: " + err.Error()}
	}
	return &Fault{CodeInvalidRequest, "invalid request: " + m.problem}
}

func (m *Message) refuse(problem string) {
	if m.problem == "" {
		m.problem = problem
	}
}

// keep refuses a repeated key, which a proxy might read differently.
func (m *Message) keep(field *mcpjson.Raw, s *mcpjson.Scanner) {
	if *field != nil {
		m.refuse("a key is repeated")
	}
	*field = s.Value()
}

func (m *Message) readEnvelope(s *mcpjson.Scanner) {
	var version, method mcpjson.Raw
	params := 0
	for key, ok := s.Key(); ok; key, ok = s.Key() {
		switch string(key) {
		case "jsonrpc":
			m.keep(&version, s)
		case "id":
			m.keep(&m.ID, s)
		case "method":
			m.keep(&method, s)
		case "result":
			m.keep(&m.Result, s)
		case "error":
			m.keep(&m.Error, s)
		case "params":
			params++
			if s.Enter() {
				m.readParams(s)
			} else if value := s.Value(); value.Kind() != mcpjson.Null && !EmptyArray(value) {
				m.refuse(`"params" must be an object`)
			}
		default:
			s.Value()
		}
	}
	if string(method) == `"`+CallTool+`"` {
		m.Method = CallTool // spares the commonest request an allocation
	} else {
		m.Method, _ = method.Text()
	}
	switch {
	case params > 1:
		m.refuse("a key is repeated")
	case string(version) != `"2.0"` && string(Unquote(version)) != "2.0":
		m.refuse(`"jsonrpc" must be "2.0"`)
	case m.Method == "" && (method != nil || m.Result == nil && m.Error == nil):
		m.refuse(`"method" must be a string that is not empty`)
	}
}

func (m *Message) readParams(s *mcpjson.Scanner) {
	for key, ok := s.Key(); ok; key, ok = s.Key() {
		switch string(key) {
		case "name":
			m.keep(&m.Name, s)
		case "arguments":
			m.keep(&m.Arguments, s)
		case "uri":
			m.keep(&m.URI, s)
		case "taskId":
			m.keep(&m.TaskID, s)
		case "inputResponses":
			m.keep(&m.InputResponses, s)
		case "requestState":
			m.keep(&m.RequestState, s)
		case "_meta":
			if start := s.Offset(); !s.Enter() {
				s.Value()
			} else if m.readMeta(s) {
				m.Meta = m.Data[start:s.Offset()]
			}
		default:
			s.Value()
		}
	}
}

// readMeta reports whether there are members that have no field.
func (m *Message) readMeta(s *mcpjson.Scanner) (more bool) {
	for key, ok := s.Key(); ok; key, ok = s.Key() {
		switch string(key) {
		case MetaVersion:
			m.keep(&m.Version, s)
		case MetaCapabilities:
			m.keep(&m.Capabilities, s)
		case MetaClientInfo:
			m.keep(&m.ClientInfo, s)
		case MetaLogLevel:
			m.keep(&m.LogLevel, s)
		case MetaProgressToken:
			m.keep(&m.ProgressToken, s)
		default:
			s.Value()
			more = true
		}
	}
	return more
}

// Unquote returns a string's text for a comparison or a look-up, without
// allocating unless it has escapes. It returns nil for any other value.
func Unquote(r mcpjson.Raw) []byte {
	if len(r) < 2 || r[0] != '"' {
		return nil
	}
	if bytes.IndexByte(r, '\\') < 0 {
		return r[1 : len(r)-1]
	}
	text, _ := r.Text()
	return []byte(text)
}

// Text returns a string's value, or "" for any other value.
//
//go:noinline
func Text(r mcpjson.Raw) string {
	text, _ := r.Text()
	return text
}

// Texts returns the strings of an array.
func Texts(r mcpjson.Raw) []string {
	var texts []string
	for e := range r.Elements() {
		if text, ok := e.Text(); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// EmptyArray reports whether a value is [], as PHP and Lua write an empty object.
func EmptyArray(r mcpjson.Raw) bool {
	return r.Kind() == mcpjson.Array && string(bytes.TrimSpace(r[1:])) == "]"
}

// Absent reports whether a value is missing or null.
func Absent(r mcpjson.Raw) bool { return len(r) == 0 || string(r) == "null" }
