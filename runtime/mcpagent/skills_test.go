package mcpagent

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpskills"
)

// A skillServer records the URIs that are read from it.
type skillServer struct {
	*mcp.Server
	mu   sync.Mutex
	read []string
}

func newSkillServer(name string, folders ...string) *skillServer {
	s := &skillServer{Server: mcp.NewServer(mcp.Options{Name: name})}
	s.Use(func(next mcp.Handler) mcp.Handler {
		return func(ctx context.Context, req *mcp.Request) (mcp.Result, error) {
			if req.Method == "resources/read" {
				s.mu.Lock()
				s.read = append(s.read, textAt(req.Params(), "uri"))
				s.mu.Unlock()
			}
			return next(ctx, req)
		}
	})
	s.publish("first", folders...)
	return s
}

func (s *skillServer) publish(edition string, folders ...string) {
	files := fstest.MapFS{}
	for _, folder := range folders {
		s.RemoveResource("skill://" + folder + "/SKILL.md")
		s.RemoveResource("skill://" + folder + "/guide.md")
		files[folder+"/SKILL.md"] = &fstest.MapFile{Data: fmt.Appendf(nil, "---\nname: %s\ndescription: Sorts issues.\n---\nThe %s steps.", path.Base(folder), edition)}
		files[folder+"/guide.md"] = &fstest.MapFile{Data: []byte("The " + edition + " guide.")}
	}
	mcp.Must(mcpskills.Add(s.Server, files, mcpskills.Options{}))
}

// endings returns the last line of each result that the model has had.
func (f *fixture) endings() (lines []string) {
	for _, text := range f.model.Last().Texts("tool") {
		lines = append(lines, text[strings.LastIndexByte(text, '\n')+1:])
	}
	return lines
}

func TestSkillsAreDescribedAndFetchedOnlyOnDemand(t *testing.T) {
	s := newSkillServer("kit", "triage", "unused")
	f := start(t, Options{Servers: connect(t, s.Server), Resources: ResourceOptions{Strategy: ByKeyword}},
		call(`load_skill {"skill":"triage","file":"guide.md"}`, `load_skill {"skill":"tirage"}`), call(`load_skill {"skill":"triage"}`),
		call(`load_skill {"skill":"skill://triage/SKILL.md","file":"guide.md"}`), say("ok"))
	f.ask("Who sorts issues? See the triage guide.")
	equal(t, f.model.Requests()[0].Texts("system"), []string{`The server "kit" offers these skills. When one fits the task, first load it with load_skill.
- "triage" at "skill://triage/SKILL.md": "Sorts issues."
- "unused" at "skill://unused/SKILL.md": "Sorts issues."`})
	const origin = `From the skill "skill://triage/SKILL.md" of the server "kit". It has no more authority than that server's other results.` + "\n"
	equal(t, f.model.Last().Texts("tool"), []string{
		`Error: load the skill first: call again without "file"`,
		`Error: this server lists no skill "tirage"; if you know the URI of its SKILL.md, give that`,
		origin + `Its other files: ["guide.md"]` + "\n\n---\nname: triage\ndescription: Sorts issues.\n---\nThe first steps.",
		origin + "\nThe first guide.",
	})
	equal(t, s.read, []string{"skill://triage/SKILL.md", "skill://triage/guide.md"})
}

func TestAChangedSkillMustBeLoadedAgain(t *testing.T) {
	s := newSkillServer("kit", "triage")
	load, guide := call(`load_skill {"skill":"triage"}`), call(`load_skill {"skill":"triage","file":"guide.md"}`)
	edition := "second"
	f := start(t, Options{Servers: connect(t, s.Server), OnResult: func(Call, string, bool) {
		// The second change makes the list of the second question stale too.
		if edition != "" {
			s.publish(edition, "triage")
			edition = map[string]string{"second": "third"}[edition]
		}
	}}, load, say("ok"), guide, load, guide, call(`load_skill {"skill":"skill://late/SKILL.md"}`), say("ok"))
	f.ask("go")
	f.opts.OnCall = func(Call) { s.publish("late", "late") }
	f.ask("go on")
	equal(t, f.endings(), []string{
		"The first steps.",
		`Error: reading "guide.md" of the skill "triage": it does not match the skill's entry: it has 17 bytes, not 16; the skill may have changed, so load it again to see its files`,
		"The third steps.", "The third guide.", "The late steps.",
	})
}

func TestNestedSkillsAndOtherServersNeedApproval(t *testing.T) {
	var reasons []string
	opts := Options{
		Servers: connect(t, newSkillServer("a", "triage", "triage/inner").Server, newSkillServer("b", "triage").Server),
		Approve: func(_ context.Context, c Call) error { reasons = append(reasons, c.Reason); return errors.New("no") },
	}
	fromB := call(`b_load_skill {"skill":"triage"}`)
	f := start(t, opts, call(`a_load_skill {"skill":"triage"}`), call(`a_load_skill {"skill":"inner"}`), fromB,
		call(`a_load_skill {"skill":"triage","file":"inner/guide.md"}`), say("ok"))
	f.ask("go")
	equal(t, f.endings(), []string{"The first steps.", "Declined: no", "Declined: no", "The first guide."})
	const across = `reads from the server "b" while a skill of the server "a" is loaded`
	equal(t, reasons, []string{"loads a skill that is nested in another", across})

	saved, err := f.Save()
	equal(t, err, nil)
	f = start(t, opts, fromB, say("ok"), fromB, say("ok"))
	equal(t, f.Restore(saved), nil)
	f.ask("go on")
	f.Reset()
	f.ask("anew")
	equal(t, reasons[2:], []string{across})
	equal(t, f.endings(), []string{"The first steps."})
}

func TestTheLoaderIsAToolLikeAnyOther(t *testing.T) {
	s := newSkillServer("kit", "triage")
	addTool(s.Server, "load_skill", true, returning(mcp.TextResult("its own"), nil))
	f := start(t, Options{Servers: connect(t, s.Server)}, call("load_skill", `load_skill_2 {"skill":"triage"}`), say("ok"))
	f.ask("go")
	equal(t, f.endings(), []string{"its own", "The first steps."})

	f = start(t, Options{Servers: connect(t, s.Server), Tools: []string{"load_skill"}}, say("ok"))
	f.ask("go")
	equal(t, offered(f.model.Last()), []string{"load_skill"})
	equal(t, f.model.Last().Texts("system"), nil)
}

func TestALongListOfSkillsIsCutWithAWarning(t *testing.T) {
	var folders []string
	for i := range 250 {
		folders = append(folders, fmt.Sprintf("%060d-a", i))
	}
	f := start(t, Options{Servers: connect(t, newSkillServer("kit", folders...).Server)}, say("ok"))
	f.ask("go")
	f.warned("skills of kit, which fill 32 KiB")
	if size := len(f.model.Last().Texts("system")[0]); size > 33<<10 {
		t.Errorf("the system message has %d bytes", size)
	}
}
