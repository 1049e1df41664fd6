package apps

import (
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/examples/tracker/issues"
	"github.com/mcpgen/mcpgen/interop/internal/judge"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// Expressions for the view.
const (
	// cards gives the ids in each column, as in "1,2|3|".
	cards   = `[...document.querySelectorAll("section")].map((s) => [...s.querySelectorAll(".card")].map((c) => c.id.slice(6))).join("|")`
	focused = `document.activeElement.ariaLabel`
	message = `document.querySelector("[role=status]").textContent`
)

// serveIssues starts a tracker with six issues.
func serveIssues(t *testing.T, tracker string) (url string, c *mcpclient.Client) {
	url = judge.Serve(t, tracker).URL
	c = dial(t, url)
	for _, issue := range []string{
		`{"title":"Crash when a title is empty","priority":"urgent","labels":["bug"],"due":"2027-01-15"}`,
		`{"title":"Export issues as CSV","labels":["feature"]}`,
		`{"title":"Search is slow above 10,000 issues","priority":"high","labels":["bug","database"]}`,
		`{"title":"Explain toolsets in the guide","priority":"low","labels":["docs"]}`,
		`{"title":"Sign in with OAuth","labels":["feature"]}`,
		`{"title":"Dates shift by a day","priority":"high","labels":["bug"]}`,
	} {
		call(t, c, "create_issue", issue)
	}
	call(t, c, "update_issue", `{"id":3,"changes":[{"type":"move","status":"in_progress"},{"type":"assign","assignee":"backend"}]}`)
	call(t, c, "move_issue", `{"id":5,"status":"in_progress"}`)
	call(t, c, "move_issue", `{"id":6,"status":"closed"}`)
	return url, c
}

func wantStatus(t *testing.T, c *mcpclient.Client, id, status string) {
	t.Helper()
	if issue := call(t, c, "get_issue", `{"id":`+id+`}`); !strings.Contains(issue, `"status":"`+status+`"`) {
		t.Errorf("the server has %s, which is not %s", issue, status)
	}
}

func testKeyboard(t *testing.T, b *browser, tracker string) {
	url, c := serveIssues(t, tracker)
	b.show(t, url, "show_board", `{min_priority: "normal"}`)
	b.waitFor(t, cards, "1,2|3,5|6")
	b.waitUntilFitted(t)

	b.press(t, "Tab")
	b.waitFor(t, focused, "Search issues")
	b.press(t, "Tab", "Tab", "Tab", "Tab")
	b.waitFor(t, focused, "Move #1 to In progress")
	b.press(t, "Enter")
	b.waitFor(t, cards, "2|1,3,5|6")
	wantStatus(t, c, "1", "in_progress")

	b.waitFor(t, focused, "Move #1 to Closed")
	b.press(t, "Enter")
	b.waitFor(t, message, "Moved #1 to Closed.")
	b.waitFor(t, focused, "Move #1 to In progress")
	wantStatus(t, c, "1", "closed")
	b.waitForHost(t, `testHost.modelContext?.content[0].text`, "On the board, the user moved issue 1 to closed.")

	b.evaluate(t, b.view, `document.querySelector("input").focus()`)
	b.do(t, "Input.insertText", object{"text": "issues"}, nil)
	b.waitFor(t, cards, "2|3|")
	b.press(t, "Tab", "Tab", "ArrowDown") // the label "bug"
	b.waitFor(t, cards, "|3|")
	if b.errors != nil {
		t.Errorf("the page logged %s", b.errors)
	}

	// The policy is in force: the view cannot reach even its own server.
	b.waitFor(t, `(window.blocked ??= new Promise((resolve) => {
		document.addEventListener("securitypolicyviolation", (event) => resolve((window.directive = event.effectiveDirective)));
		document.body.append(Object.assign(new Image(), {src: `+encode(t, url)+`}));
	})) && window.directive`, "img-src")
	if len(b.errors) == 0 {
		t.Error("the breach was not logged, so another would go unseen")
	}
}

func testDrop(t *testing.T, b *browser, tracker string) {
	url, c := serveIssues(t, tracker)
	b.show(t, url, "show_board", `{}`)
	b.waitFor(t, cards, "1,2,4|3,5|6")
	accepts := func(status string) string {
		return b.evaluate(t, b.view, `!document.querySelector("[data-status=`+status+`]").dispatchEvent(new DragEvent("dragover", {cancelable: true}))`)
	}
	b.evaluate(t, b.view, `document.querySelector("#issue-4").dispatchEvent(new DragEvent("dragstart"))`)
	if own, other := accepts("open"), accepts("closed"); own != "false" || other != "true" {
		t.Errorf("the card's own column accepts it: %s; another does: %s", own, other)
	}
	b.evaluate(t, b.view, `document.querySelector("[data-status=closed]").dispatchEvent(new DragEvent("drop"))`)
	b.waitFor(t, cards, "1,2|3,5|6,4")
	wantStatus(t, c, "4", "closed")
}

// A mount puts a prefix on tools' names. A host may announce a view's own calls as
// it did the first.
func testMounted(t *testing.T, b *browser) {
	store, tracker := issues.NewStore(time.Now), mcp.NewServer(mcp.Options{Name: "tracker"})
	store.CreateIssue(issues.Draft{Title: "Typo"})
	issues.RegisterMCP(tracker, store)
	gateway := mcp.NewServer(mcp.Options{Name: "gateway"})
	mcp.Must(gateway.Mount("work", tracker))
	b.show(t, serve(t, gateway), "work_show_board", `{text: "typo"}`)
	b.waitFor(t, cards, "1||")
	b.evaluate(t, b.view, `document.querySelector(".card button").click()`)
	b.waitFor(t, message, "Moved #1 to In progress.")

	b.evaluate(t, 0, `testHost.bridge.sendToolInput({arguments: {id: 1, status: "in_progress"}})`)
	b.evaluate(t, 0, `testHost.bridge.sendToolResult({content: []})`)
	b.evaluate(t, 0, `testHost.bridge.teardownResource({})`) // its answer follows those two
	b.waitFor(t, cards+` + document.querySelector("input").value + `+message, "|1|typoMoved #1 to In progress.")
}

// With a second server, the tracker's tools get a prefix.
func testGateway(t *testing.T, b *browser, tracker string) {
	url, c := serveIssues(t, tracker)
	gateway := judge.Gateway(t, judge.Build(t, "cmd/mcpgen"), "--url", url, "--", tracker)
	b.show(t, gateway.URL, "127_0_0_1_show_board", `{text: "crash"}`)
	b.waitFor(t, cards, "1||")
	b.evaluate(t, b.view, `document.querySelector(".card button").click()`)
	b.waitFor(t, message, "Moved #1 to In progress.")
	wantStatus(t, c, "1", "in_progress")
}

func testLook(t *testing.T, b *browser, tracker string) {
	const (
		background = `getComputedStyle(document.body).backgroundColor`
		rows       = `new Set([...document.querySelectorAll("section")].map((s) => s.offsetTop)).size`
		overflows  = `document.documentElement.scrollWidth > innerWidth`
	)
	url, _ := serveIssues(t, tracker)
	b.show(t, url, "show_board", `{}`)
	b.waitFor(t, cards, "1,2,4|3,5|6")
	for theme, color := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(27, 28, 31)"} {
		b.changeContext(t, `{theme: "`+theme+`"}`)
		b.waitFor(t, background, color)
		for _, size := range []struct {
			name  string
			width int
			rows  string
		}{{"narrow", 320, "3"}, {"wide", 780, "1"}} {
			b.resize(t, size.width)
			b.waitFor(t, rows, size.rows)
			b.waitUntilFitted(t)
			b.waitFor(t, overflows, "false")
			b.picture(t, "board-"+theme+"-"+size.name)
		}
	}
	b.changeContext(t, `{styles: {variables: {"--color-background-primary": "rgb(1, 2, 3)"}}, containerDimensions: {maxHeight: 200, maxWidth: 2000}}`)
	b.waitFor(t, background, "rgb(1, 2, 3)")
	b.waitFor(t, `innerHeight`, "200")
	if b.errors != nil {
		t.Errorf("the page logged %s", b.errors)
	}
	b.evaluate(t, 0, `testHost.bridge.teardownResource({})`) // it throws if the view refuses
}

func testText(t *testing.T, b *browser, tracker string) {
	const markup = `<b>Bold</b> &amp; <img alt="x"> 尺寸`
	url := judge.Serve(t, tracker).URL
	c, long := dial(t, url), strings.Repeat("W", 200)
	call(t, c, "create_issue", encode(t, object{"title": markup, "labels": []string{markup}}))
	call(t, c, "update_issue", encode(t, object{"id": 1, "changes": []object{{"type": "assign", "assignee": markup}}}))
	call(t, c, "create_issue", encode(t, object{"title": long, "labels": []string{long}}))
	b.show(t, url, "show_board", `{}`)
	b.waitFor(t, cards, "1,2||")
	b.waitFor(t, `[".title", ".tags :last-child", ".facts", "#label :nth-child(2)"].map((s) => document.querySelector(s).textContent).join("|")`,
		markup+"|"+markup+"|#1 · "+markup+"|"+markup)
	b.waitFor(t, `document.querySelectorAll("b, img").length`, "0")
	b.waitFor(t, `document.documentElement.scrollWidth > innerWidth`, "false")
	b.waitUntilFitted(t)
	b.picture(t, "board-odd-text")
}

func testFailures(t *testing.T, b *browser, tracker string) {
	server := judge.Serve(t, tracker)
	call(t, dial(t, server.URL), "create_issue", `{"title":"Typo"}`)
	b.show(t, server.URL, "show_board", `{min_priority: "soon"}`)
	b.waitFor(t, message+`.includes("min_priority")`, "true")
	b.evaluate(t, b.view, `document.querySelector("#refresh").click()`)
	b.waitFor(t, cards+` + `+message, "1||")

	server.Kill()
	b.evaluate(t, b.view, `document.querySelector(".card button").click()`)
	b.waitFor(t, `document.querySelector("#message.failed")?.textContent.length > 0`, "true")
	b.waitFor(t, cards, "1||")
}
