package mcpagent

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// attachmentNames are the members that providers add to a chat completion's
// message and want back with it. Others are left out, as strict endpoints refuse
// even some that they send.
var attachmentNames = []string{
	"reasoning_content", "reasoning", "reasoning_details", "reasoning_text", "reasoning_opaque", "thinking_blocks", "extra_content",
}

// attachments puts those members together from the deltas of a stream.
type attachments map[string]*attachment

// An attachment is a string or a list of blocks that comes in pieces, or else an
// object that comes whole.
type attachment struct {
	kind   mcpjson.Kind
	text   strings.Builder
	blocks blockList
	whole  mcpjson.Raw
}

func (all attachments) add(delta mcpjson.Raw) {
	for name, value := range delta.Members() {
		if absent(value) || !slices.Contains(attachmentNames, name) {
			continue
		}
		if all[name] == nil {
			all[name] = new(attachment)
		}
		a := all[name]
		switch a.kind = value.Kind(); a.kind {
		case mcpjson.String:
			piece, _ := value.Text()
			a.text.WriteString(piece)
		case mcpjson.Array:
			for piece := range value.Elements() {
				a.blocks.add(piece)
			}
		default:
			a.whole = value
		}
	}
}

// extra returns them as a [Reply.Extra], which is nil if there are none.
func (all attachments) extra() mcpjson.Raw {
	var members rawschema.Object
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch a := all[name]; a.kind {
		case mcpjson.String:
			members.Set(name, rawschema.String(a.text.String()))
		case mcpjson.Array:
			members.Set(name, a.blocks.finish())
		default:
			members.Set(name, a.whole)
		}
	}
	if members == nil {
		return nil
	}
	return rawschema.Object{{Name: string(ChatCompletions), Value: members.Raw()}}.Raw()
}

// A blockList joins the pieces of blocks of reasoning. A signature covers a whole
// block and comes in its last piece, so the pieces cannot go back as they came.
type blockList struct {
	closed []byte // each block with a comma after it

	open      map[string]mcpjson.Raw // nil if no block is being joined
	textField string
	text      strings.Builder
}

// textFields names the member that is streamed, by the type of a block. Blocks of
// other types come whole.
var textFields = map[string]string{"reasoning.text": "text", "reasoning.summary": "summary", "thinking": "thinking"}

func (l *blockList) add(piece mcpjson.Raw) {
	field := textFields[textAt(piece, "type")]
	if !l.continuedBy(piece, field) {
		l.close()
	}
	if field == "" {
		l.closed = append(append(l.closed, piece...), ',')
		return
	}
	if l.open == nil {
		l.open, l.textField = map[string]mcpjson.Raw{}, field
	}
	l.text.WriteString(textAt(piece, field))
	for name, value := range piece.Members() {
		if !blank(value) || l.open[name] == nil {
			l.open[name] = value
		}
	}
}

func blank(value mcpjson.Raw) bool { return absent(value) || string(value) == `""` }

func (l *blockList) continuedBy(piece mcpjson.Raw, field string) bool {
	differs := func(name string) bool {
		before, now := l.open[name], piece.Get(name)
		return !blank(before) && !blank(now) && !bytes.Equal(before, now)
	}
	textAfterSignature := !blank(l.open["signature"]) && !blank(piece.Get(field)) && blank(piece.Get("signature"))
	return field == l.textField && !differs("index") && !differs("id") && !differs("signature") && !textAfterSignature
}

func (l *blockList) close() {
	if l.open == nil {
		return
	}
	l.open[l.textField] = rawschema.String(l.text.String())
	var block rawschema.Object
	for _, name := range slices.Sorted(maps.Keys(l.open)) {
		block = append(block, rawschema.Member{Name: name, Value: l.open[name]})
	}
	l.closed = append(append(l.closed, block.Raw()...), ',')
	l.open = nil
	l.text.Reset()
}

func (l *blockList) finish() mcpjson.Raw {
	l.close()
	return slices.Concat([]byte("["), bytes.TrimSuffix(l.closed, []byte(",")), []byte("]"))
}
