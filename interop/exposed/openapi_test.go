package exposed_test

import (
	"testing"

	"github.com/mcpgen/mcpgen/interop/exposed/notes"
	"github.com/mcpgen/mcpgen/interop/exposed/notes/api"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

func TestAnOpenAPIClientsMethodsAreTools(t *testing.T) {
	newServer := func(url string) *mcp.Server {
		client, err := api.NewClientWithResponses(url)
		must(t, err)
		return notes.NewMCPServer(client)
	}
	const note = `{"color":"blue","id":7,"pinned":false,"text":"milk"}`
	runAgainstAPI(t, newServer, []exchange{
		{step{"create_note", `{"text":"milk","color":"blue"}`, note}, `POST /notes {"color":"blue","text":"milk"}`, note},
		{step{"create_note", `{"text":"milk","color":"red"}`, "error: color"}, "", ""},
		{step{"list_notes", `{"color":"blue","limit":5}`, "[" + note + "]"}, "GET /notes?color=blue&limit=5", "[" + note + "]"},
		{step{"get_note", `{"note_id":7}`, note}, "GET /notes/7", note},
		{step{"get_note", `{"note_id":8}`, "error: 404 Not Found: no such note"}, "GET /notes/8", "no such note"},
		{step{"replace_note", `{"note_id":7,"draft":{"text":"milk"}}`, note}, `PUT /notes/7 {"text":"milk"}`, note},
		{step{"pin_note", `{"note_id":7}`, note}, "POST /notes/7/pin", note},
		{step{"delete_note", `{"note_id":7}`, "deleted"}, "DELETE /notes/7", ""},
	})
}
