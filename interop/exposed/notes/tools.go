// Package notes offers the client that oapi-codegen generated, with directives
// and conversions alone.
//
//mcp:server name=notes
package notes

import (
	"fmt"
	"net/http"

	"github.com/mcpgen/mcpgen/interop/exposed/notes/api"
)

//go:generate go tool mcpgen

// Client calls the API.
//
//mcp:expose ListNotesWithResponse name=list_notes readonly
//mcp:expose CreateNoteWithResponse name=create_note destructive=false
//mcp:expose GetNoteWithResponse name=get_note readonly
//mcp:expose ReplaceNoteWithResponse name=replace_note idempotent
//mcp:param body name=draft
//mcp:expose PinNoteWithResponse name=pin_note idempotent
//mcp:expose DeleteNoteWithResponse name=delete_note idempotent
type Client = api.ClientWithResponsesInterface

//mcp:convert out
func listed(r *api.ListNotesResponse) (*[]api.Note, error) {
	return r.JSON200, failure(r.HTTPResponse, r.Body)
}

//mcp:convert out
func created(r *api.CreateNoteResponse) (*api.Note, error) {
	return r.JSON200, failure(r.HTTPResponse, r.Body)
}

//mcp:convert out
func got(r *api.GetNoteResponse) (*api.Note, error) {
	return r.JSON200, failure(r.HTTPResponse, r.Body)
}

//mcp:convert out
func replaced(r *api.ReplaceNoteResponse) (*api.Note, error) {
	return r.JSON200, failure(r.HTTPResponse, r.Body)
}

//mcp:convert out
func pinned(r *api.PinNoteResponse) (*api.Note, error) {
	return r.JSON200, failure(r.HTTPResponse, r.Body)
}

//mcp:convert out
func deleted(r *api.DeleteNoteResponse) (string, error) {
	return "deleted", failure(r.HTTPResponse, r.Body)
}

// failure returns an error for a status that the client does not take as one.
func failure(r *http.Response, body []byte) error {
	if r.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s: %s", r.Status, body)
	}
	return nil
}
