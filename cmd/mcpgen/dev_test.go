package main

import (
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/internal/scratch"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// A project is a module that "mcpgen dev" serves.
type project struct {
	testing.TB
	dir, temp string

	mu  sync.Mutex
	log strings.Builder
}

func newProject(t testing.TB, files map[string]string) *project {
	p := &project{TB: t, dir: filepath.Join(t.TempDir(), "my project"), temp: t.TempDir()}
	p.check(scratch.Module(p.dir, "example.com/demo"))
	p.check(scratch.WriteFiles(p.dir, files))
	return p
}

func (p *project) check(err error) {
	if p.Helper(); err != nil {
		p.Fatalf("%v\n%s", err, p.logged())
	}
}

func (p *project) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.Write(b)
}

func (p *project) logged() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.String()
}

func (p *project) connect(opts *mcpclient.Options, args ...string) *mcpclient.Client {
	if opts == nil {
		opts = new(mcpclient.Options)
	}
	opts.ConnectTimeout, opts.ProbeTimeout, opts.CloseTimeout = 5*time.Minute, 5*time.Minute, time.Minute
	client, err := mcpclient.Start(p.Context(), mcpclient.Command{
		Path: "mcpgen", Args: append([]string{"dev"}, args...), Dir: p.dir, Stderr: p, Env: []string{"GOTMPDIR=" + p.temp, "GOWORK=off"},
	}, opts)
	p.check(err)
	p.Cleanup(func() { _ = client.Close() })
	return client
}

func (p *project) read(name string) string {
	text, err := os.ReadFile(filepath.Join(p.dir, name))
	p.check(err)
	return string(text)
}

func (p *project) write(name, text string) {
	p.check(scratch.WriteFiles(p.dir, map[string]string{name: text}))
}

// replace saves a file as many editors do, by renaming another.
func (p *project) replace(name, old, text string) {
	p.write(name+"~", strings.Replace(p.read(name), old, text, 1))
	p.check(os.Rename(filepath.Join(p.dir, name+"~"), filepath.Join(p.dir, name)))
}

func (p *project) call(client *mcpclient.Client, tool string) string {
	result, err := client.CallTool(p.Context(), tool, nil, nil)
	if err != nil {
		return "refused: " + err.Error()
	} else if result.IsError {
		return "failed: " + result.Text()
	}
	return result.Text()
}

// await calls a tool until it says something. It need not pause: once a save is
// noticed, a call waits for the build.
func (p *project) await(client *mcpclient.Client, tool, want string) {
	p.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; {
		got := p.call(client, tool)
		if strings.Contains(got, want) {
			return
		} else if time.Now().After(deadline) {
			p.Fatalf("%s says %q, want %q\n%s", tool, got, want, p.logged())
		}
	}
}

func (p *project) wantTools(client *mcpclient.Client, want string) {
	p.Helper()
	var names []string
	for tool, err := range client.Tools(p.Context()) {
		p.check(err)
		names = append(names, tool.Name)
	}
	if got := strings.Join(names, " "); got != want {
		p.Errorf("the tools are %q, want %q", got, want)
	}
}

const liveServer = `//mcp:server name=live
package main

import (
	"context"
	_ "embed"
	"io"
	"net"
	"os"

	"example.com/words"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

//mcp:instructions
const instructions = "Be brief."

//go:embed text/motto.txt
var motto string

// The test sees from this connection whether the process lives.
var lifeline, _ = net.Dial("tcp", os.Getenv("LIFELINE"))

// Say says.
//
//mcp:tool readonly
func Say() string { return words.Greeting + " " + motto + missing }

// Wait returns once the test sends a byte.
//
//mcp:tool readonly
func Wait() string {
	lifeline.Write([]byte{0})
	io.ReadFull(lifeline, []byte{0})
	return words.Greeting
}

// Ask asks.
//
//mcp:tool readonly
func Ask(ctx context.Context) (string, error) { return motto, mcp.Confirm(ctx, "sure", "Sure?") }

// Erase erases.
//
//mcp:tool readonly title=Erase
func Erase() string { return "erased" }
`

// Builds are slow, so this is one story, in which each edit shows several things.
func TestDevFollowsEdits(t *testing.T) {
	p := newProject(t, map[string]string{
		"main.go": liveServer, "text/motto.txt": "one",
		"../words/go.mod": "module example.com/words\n", "../words/words.go": "package words\n\nconst Greeting = \"hello\"\n",
	})
	p.write("go.mod", p.read("go.mod")+"\nrequire example.com/words v0.0.0\n\nreplace example.com/words => ../words\n")
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	p.check(err)
	defer listener.Close()
	t.Setenv("LIFELINE", listener.Addr().String())
	var lifelines []net.Conn
	started := func() net.Conn {
		p.check(listener.SetDeadline(time.Now().Add(2 * time.Minute)))
		conn, err := listener.Accept()
		p.check(err)
		t.Cleanup(func() { _ = conn.Close() })
		lifelines = append(lifelines, conn)
		return conn
	}

	asked, answer := make(chan struct{}), make(chan struct{})
	client := p.connect(&mcpclient.Options{Ask: func(context.Context, mcpclient.Form) (any, error) {
		asked <- struct{}{}
		<-answer
		return nil, nil
	}}, "-v", "--", "--read-only")
	changes, err := client.Subscribe(t.Context(), mcpclient.Filter{Tools: true})
	p.check(err)

	t.Log("broken from the start, there is one tool that says why")
	p.wantTools(client, "mcpgen_diagnostics")
	p.await(client, "mcpgen_diagnostics", "undefined: missing")
	p.replace("main.go", " + missing", "")
	first := started()
	_, err = changes.Next(t.Context())
	p.check(err)
	p.await(client, "say", "hello one")
	p.wantTools(client, "say wait ask erase")

	t.Log("a call in flight ends on the old build, while a dependency's edit is served")
	waited := make(chan string)
	go func() { waited <- p.call(client, "wait") }()
	_, err = first.Read([]byte{0})
	p.check(err)
	p.write("../words/words.go", "package words\n\nconst Greeting = \"howdy\"\n")
	started()
	p.await(client, "say", "howdy one")
	_, err = first.Write([]byte{0})
	p.check(err)
	if got := <-waited; got != "hello" {
		t.Errorf("the call in flight gave %q", got)
	}

	t.Log("a question is answered to the next build, which has a new embedded file")
	go func() { waited <- p.call(client, "ask") }()
	<-asked
	p.replace("text/motto.txt", "one", "two")
	started()
	close(answer)
	if got := <-waited; got != "two" {
		t.Errorf("the call that asked gave %q", got)
	}

	t.Log("the generator's faults reach every call, and the lists stay")
	p.replace("main.go", "readonly title=Erase", "destrcutive")
	p.await(client, "say", "failed: the server does not build:\nmain.go:45:12: ")
	p.await(client, "not_yet_there", `did you mean "destructive"?`)
	p.wantTools(client, "say wait ask erase")

	t.Log("a tool that is no longer read-only goes")
	p.replace("main.go", "destrcutive", "destructive")
	started()
	p.await(client, "erase", "refused: ")
	p.wantTools(client, "say wait ask")

	t.Log("a save that changes nothing leaves the server running")
	p.replace("main.go", "", "")
	for deadline := time.Now().Add(2 * time.Minute); !strings.Contains(p.logged(), "the program is unchanged"); {
		if p.await(client, "say", "howdy two"); time.Now().After(deadline) {
			t.Fatalf("it was not reported:\n%s", p.logged())
		}
	}

	t.Log("nothing is left")
	p.check(client.Close())
	for i, conn := range lifelines {
		p.check(conn.SetDeadline(time.Now().Add(time.Minute)))
		if _, err := io.ReadAll(conn); os.IsTimeout(err) {
			t.Errorf("server %d is still running", i+1)
		}
	}
	if left, _ := os.ReadDir(p.temp); len(left) > 0 {
		t.Errorf("%v is left in the temporary folder", left)
	}
	log := p.logged()
	if got := strings.Count(log, "mcpgen: started live in "); got != len(lifelines) {
		t.Errorf("%d starts are reported, want %d", got, len(lifelines))
	}
	if strings.Count(log, "mcpgen: the server does not build") != 2 || !strings.Contains(log, "\n--> {") || !strings.Contains(log, "\n<-- {") {
		t.Errorf("want each fault once, and the traffic:\n%s", log)
	}
}

func TestDevExplainsAndRestartsAServerThatExits(t *testing.T) {
	p := newProject(t, map[string]string{"main.go": `package main

import "os"

func init() {
	if _, err := os.Stat("database"); err != nil {
		println("the database is down")
		os.Exit(1)
	}
}

// Say says.
//
//mcp:tool
func Say() string { return "running" }

// Crash crashes.
//
//mcp:tool
func Crash() string {
	go panic("out of cheese")
	select {}
}
`})
	client := p.connect(&mcpclient.Options{Protocol: "2025-11-25"})
	if got := p.call(client, "say"); !strings.HasPrefix(got, "failed: the server does not start") || !strings.Contains(got, "the database is down") {
		t.Errorf("got %q", got)
	}
	p.write("database", "")
	if got := p.call(client, "say"); got != "running" {
		t.Errorf("got %q", got)
	}
	if got := p.call(client, "crash"); !strings.HasPrefix(got, "failed: ") || !strings.Contains(got, "panic: out of cheese") {
		t.Errorf("got %q", got)
	}
	p.await(client, "say", "running")
}
