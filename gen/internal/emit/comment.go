package emit

import (
	"go/ast"
	"go/build/constraint"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
)

// commentWidth is the number of characters at which a comment's lines are broken.
const commentWidth = 96

// comment is a server's text as a comment above what follows, or nothing for "".
func comment(text string) *jen.Statement {
	s := jen.Null()
	for _, line := range commentLines(text) {
		s.Id(line).Line()
	}
	return s
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// commentLines returns text as line comments that no tool takes for a directive.
func commentLines(text string) (lines []string) {
	for paragraph := range strings.Lines(strings.TrimSpace(lineEnds.Replace(text))) {
		for _, line := range wrap(visible(strings.TrimRightFunc(paragraph, unicode.IsSpace))) {
			// The space rules out //go:, //line and //mcp:, but these two allow one.
			if constraint.IsPlusBuild("// "+line) || directive.Mentioned(&ast.Comment{Text: "// " + strings.TrimSpace(line)}) {
				line = `\` + strings.TrimSpace(line)
			}
			lines = append(lines, strings.TrimSpace("// "+line))
		}
	}
	return lines
}

// visible writes as escapes the characters that Go refuses in source, or that
// could hide or reorder text in an editor.
func visible(text string) string {
	const joiner, nonJoiner = '\u200d', '\u200c' // which some scripts need
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) || r == '\t' || r == joiner || r == nonJoiner {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// wrap breaks a long line at spaces. An indented line may be code, and stays whole.
func wrap(line string) (lines []string) {
	if len(line) <= commentWidth || line[0] == ' ' || line[0] == '\t' {
		return []string{line}
	}
	width := 0
	for word := range strings.FieldsSeq(line) {
		n := utf8.RuneCountInString(word)
		if width += 1 + n; lines == nil || width > commentWidth {
			lines, width = append(lines, word), n
		} else {
			lines[len(lines)-1] += " " + word
		}
	}
	return lines
}
