package main

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
)

// The lines of a page between which the figures go.
const (
	docStart = "<!-- bench -->"
	docEnd   = "<!-- /bench -->"
)

// cutDoc returns a page's text before and after its figures.
func cutDoc(path string) (before, after string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", "", err
	}
	before, rest, _ := strings.Cut(string(text), docStart)
	_, after, ok := strings.Cut(rest, docEnd)
	if !ok {
		return "", "", fmt.Errorf("%s needs the lines %s and %s, to mark where the figures go", path, docStart, docEnd)
	}
	return before, after, nil
}

// writeDoc replaces a page's figures, and the chart of the same name beside it.
func (r *report) writeDoc(path string) error {
	before, after, err := cutDoc(path)
	if err != nil {
		return err
	}
	chart := strings.TrimSuffix(path, filepath.Ext(path)) + ".svg"
	if err := replaceFile(chart, r.chart()); err != nil {
		return err
	}
	image := fmt.Sprintf("![%s](%s)", chartTitle, filepath.Base(chart))
	return replaceFile(path, before+docStart+"\n\n"+image+"\n\n"+r.markdown()+"\n"+docEnd+after)
}

func replaceFile(path, text string) error {
	if err := os.WriteFile(path+".new", []byte(text), 0o666); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

const chartTitle = "Times better than the better of go-sdk and mcp-go"

// chart draws a bar for each row's advantage.
func (r *report) chart() string {
	const width, left, span, top, step = 860, 410, 390, 42, 28
	var rows []result
	longest := 1.0
	for _, row := range r.rows {
		if times, known := row.advantage(); known {
			rows, longest = append(rows, row), max(longest, times)
		}
	}
	x := func(times float64) float64 { return left + span*times/longest }

	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" fill="#1f2328">
<title>%[3]s</title>
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="16" y="24" font-size="15" font-weight="bold">%[3]s</text>
`, width, top+step*len(rows)+8, chartTitle)
	for i, row := range rows {
		times, _ := row.advantage()
		y := top + step*i
		label := html.EscapeString(strings.ReplaceAll(row.title, "`", ""))
		fmt.Fprintf(&b, `<text x="%d" y="%d" text-anchor="end">%s</text>`+"\n", left-10, y+13, label)
		fmt.Fprintf(&b, `<rect x="%d" y="%d" width="%.1f" height="18" fill="#2f81f7"/>`+"\n", left, y, x(times)-left)
		fmt.Fprintf(&b, `<text x="%.1f" y="%d">%s×</text>`+"\n", x(times)+8, y+13, threeDigits(times))
	}
	b.WriteString("</svg>\n")
	return b.String()
}
