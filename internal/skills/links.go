package skills

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
)

// maxBrokenLinks keeps one skill from burying other diagnostics.
const maxBrokenLinks = 20

var (
	fence    = regexp.MustCompile("^\\s*(```+|~~~+)")
	codeSpan = regexp.MustCompile("``.*?``|`[^`]*`")
	// A target must look like a file or a folder, which [text](url) in an example does not.
	inlineLink = regexp.MustCompile(`\]\(([^\s()<>{}$]*[./][^\s()<>{}$]+)(?:\s+"[^"]*")?\)`)
)

// BrokenLinks returns a warning for each relative link of a SKILL.md that leads to
// nothing in the skill. Hosts let a model read only the files that the skill lists.
func (s *Skill) BrokenLinks() (warnings []*Fault) {
	has := map[string]bool{}
	for _, file := range s.Files {
		for name := file.Path; name != path.Dir(s.Dir); name = path.Dir(name) {
			has[name] = true
		}
	}
	for _, file := range s.Files {
		if file.FrontMatter == nil {
			continue
		}
		open := "" // the fence of the block of code that the line is in
		for i, line := range strings.Split(file.Content, "\n") {
			if m := fence.FindStringSubmatch(line); m != nil && open == "" {
				open = m[1]
			} else if m != nil && strings.HasPrefix(m[1], open) {
				open = ""
			}
			if open != "" {
				continue
			}
			for _, m := range inlineLink.FindAllStringSubmatch(codeSpan.ReplaceAllString(line, ""), -1) {
				u, err := url.Parse(m[1])
				if err != nil || u.Scheme != "" || u.Path == "" || u.Path[0] == '/' || has[path.Join(path.Dir(file.Path), u.Path)] {
					continue
				}
				warnings = append(warnings, &Fault{
					Path: file.Path, Line: i + 1, Warning: true, Message: fmt.Sprintf("it links to %q, which is not in the skill", u.Path),
					Remedy: "correct the link, or put the file there: hosts let a model read no other",
				})
				if len(warnings) == maxBrokenLinks {
					return warnings
				}
			}
		}
	}
	return warnings
}
