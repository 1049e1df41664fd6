package mcp

import (
	"errors"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// An Error is a JSON-RPC error. A handler returns one to fail the request
// itself, where an ordinary error from a tool is shown to the model.
type Error struct {
	Code    int         `json:"code"`
	Message string      `json:"message"`
	Data    mcpjson.Raw `json:"data,omitempty"`
	// Received marks an error that another server or client answered with. Its
	// code is about that exchange, so a handler that returns it fails as with
	// an ordinary error. To pass it on as it is, return a copy without the mark.
	Received bool `json:"-"`
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// The error codes that JSON-RPC and MCP define.
const (
	CodeParseError     = -32700
	CodeInvalidRequest = -32600
	CodeMethodNotFound = -32601
	CodeInvalidParams  = -32602
	CodeInternalError  = -32603

	CodeResourceNotFound   = -32002 // CodeInvalidParams from 2026-07-28 on
	CodeHeaderMismatch     = -32020
	CodeMissingCapability  = -32021
	CodeUnsupportedVersion = -32022
)

// ownError returns the protocol error that err asks for, or nil if it is an
// ordinary error.
func ownError(err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok && failure != nil && !failure.Received {
		return failure
	}
	return nil
}

//go:noinline
func invalidParams(message string) *Error {
	return &Error{Code: CodeInvalidParams, Message: message}
}

//go:noinline
func internalError(message string) *Error {
	return &Error{Code: CodeInternalError, Message: message}
}
