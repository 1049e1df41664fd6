package profile

import (
	"bytes"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Arguments turns a call that follows the listing into one that follows the
// tool's own schema: it removes each null that stands for an absent property.
// The arguments must be valid JSON. They are returned as they are if there is
// no such null, and are never changed in place.
func (l *Listing) Arguments(arguments mcpjson.Raw) mcpjson.Raw {
	if l.nullIsAbsent == nil || !bytes.Contains(arguments, []byte("null")) {
		return arguments
	}
	var out mcpjson.Raw
	copied := 0 // how much of arguments out has dealt with
	for i := 0; i < len(arguments); {
		if arguments[i] != '"' {
			i++
			continue
		}
		start, end := i, valueEnd(arguments, i)
		if i = skipSpace(arguments, end); i == len(arguments) || arguments[i] != ':' {
			continue
		}
		i = skipSpace(arguments, i+1)
		switch absent, declared := l.property(arguments[start:end]); {
		case !declared: // a hidden argument may be a map, whose nulls are values
			i = valueEnd(arguments, i)
		case absent && bytes.HasPrefix(arguments[i:], []byte("null")):
			out = append(out, arguments[copied:start]...)
			if i = skipSpace(arguments, i+len("null")); i < len(arguments) && arguments[i] == ',' {
				i++
			} else {
				out = bytes.TrimRight(out, ", \t\r\n")
			}
			copied = i
		}
	}
	if copied == 0 {
		return arguments
	}
	return append(out, arguments[copied:]...)
}

func (l *Listing) property(key mcpjson.Raw) (nullIsAbsent, declared bool) {
	if bytes.IndexByte(key, '\\') < 0 {
		nullIsAbsent, declared = l.nullIsAbsent[string(key[1:len(key)-1])]
		return nullIsAbsent, declared
	}
	name, _ := key.Text()
	nullIsAbsent, declared = l.nullIsAbsent[name]
	return nullIsAbsent, declared
}

// valueEnd returns the offset after the value that starts at i.
func valueEnd(text []byte, i int) int {
	var s mcpjson.Scanner
	s.Reset(text[i:], 0)
	if value := s.Value(); value != nil {
		return i + len(value)
	}
	return len(text)
}

func skipSpace(text []byte, i int) int {
	for i < len(text) && text[i] <= ' ' {
		i++
	}
	return i
}
