//go:build unix

package mcpmain_test

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpauth"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpmain"
	"github.com/mcpgen/mcpgen/runtime/mcpredis"
)

// TestMain lets the test binary stand in for a server's program.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_SERVER") != "" {
		flag.CommandLine = flag.NewFlagSet("shop", flag.ExitOnError)
		shopMain()
	}
	m.Run()
}

func say(text string) { fmt.Fprintln(os.Stderr, text) }

// shopMain has every part. SETUP says how its last setup function behaves.
func shopMain() {
	var config struct {
		database string
		pageSize int
		regions  []string
		verbose  bool
	}
	ownRate := flag.String("rate", "", "the program's own flag")
	if os.Getenv("NO_ENV") == "" {
		mcpmain.UseEnv("")
	}
	mcpmain.Define(
		mcpmain.Setting{Name: "database", Usage: "where the orders are", Secret: true, Required: true, Decode: func(d *mcpjson.Decoder) {
			config.database = d.String()
			d.MaxLength(40)
		}},
		mcpmain.Setting{Name: "key", Secret: true, Default: os.Getenv("DEFAULT_KEY"), Decode: func(d *mcpjson.Decoder) {
			if key := d.String(); len(key) > 20 {
				d.Fail("is not valid (cannot parse " + key[:20] + ")")
			}
		}},
		mcpmain.Setting{Name: "page-size", Usage: "the `rows` of\na page", Type: "integer", Default: "50", Decode: func(d *mcpjson.Decoder) {
			config.pageSize = mcpjson.Int[int](d)
			d.Maximum("500")
		}},
		mcpmain.Setting{Name: "regions", Type: "array", Decode: func(d *mcpjson.Decoder) {
			for items := d.Array(); items.Next(); {
				config.regions = append(config.regions, d.String())
				d.MaxLength(2)
			}
		}},
		mcpmain.Setting{Name: "verbose", Type: "boolean", Decode: func(d *mcpjson.Decoder) { config.verbose = d.Bool() }},
	)

	if os.Getenv("TAKE_NAMES") != "" {
		mcpmain.Define(mcpmain.Setting{Name: "tools", Secret: true, Decode: func(d *mcpjson.Decoder) { say("key " + d.String()) }})
		mcpmain.Define(mcpmain.Setting{Name: "version", Decode: func(d *mcpjson.Decoder) { say("API " + d.String()) }})
	}

	s, opts := mcp.NewServer(mcp.Options{Name: "my-shop", Version: "1.2.3", ShutdownTimeout: 10 * time.Millisecond}), new(mcphttp.Options)
	add := func(name string, f func(context.Context) (string, error)) {
		mcp.Must(s.AddTool(mcp.Tool{Name: name}, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
			text, err := f(ctx)
			return mcp.TextResult(text), err
		}))
	}
	leak := func() error { return fmt.Errorf("cannot reach %q with hunter2", config.database) }
	open := func() error {
		add("config", func(context.Context) (string, error) {
			return fmt.Sprint(len(config.database), config.pageSize, config.regions, config.verbose, " rate=", *ownRate), nil
		})
		add("leak", func(context.Context) (string, error) {
			if os.Getenv("AS_PROTOCOL_ERROR") != "" {
				return "", &mcp.Error{Code: 7, Message: leak().Error(), Data: mcpjson.AppendString(nil, config.database)}
			}
			return "", leak()
		})
		add("hang", func(ctx context.Context) (string, error) {
			say("started")
			<-ctx.Done()
			say(fmt.Sprint("drained, context: ", mcpmain.Context().Err()))
			return "", ctx.Err()
		})
		mcpmain.OnExit(func() { say(fmt.Sprint("first closed, context: ", mcpmain.Context().Err())) })
		mcpmain.OnExit(nil)
		mcpmain.OnExit(func() { say("second closed") })
		return nil
	}
	behave := func() error {
		switch os.Getenv("SETUP") {
		case "fail":
			return leak()
		case "panic":
			panic("in the set-up")
		case "panic later":
			mcpmain.OnExit(func() { panic("in a clean-up") })
		case "log":
			slog.Warn("own record", "error", leak())
			slog.Warn("behind a pointer", "config", struct{ URL *string }{&config.database}, "body", []byte(config.database))
		case "edit URL":
			u, err := url.Parse(config.database)
			if err != nil {
				return err
			}
			u.Scheme = "postgres"
			return fmt.Errorf("cannot reach %s, nor %s", u, strings.TrimPrefix(config.database, "pg://"))
		case "wait":
			say("started")
			<-mcpmain.Context().Done()
			return mcpmain.Context().Err()
		case "stick":
			say("started")
			time.Sleep(time.Hour)
		}
		return nil
	}
	if os.Getenv("STDIO_ONLY") != "" {
		mcp.Main(s, open, behave)
	}
	mcphttp.Main(s, opts, mcpauth.Setup(opts), mcpredis.Setup(s, nil), open, behave)
}

const database = "MY_SHOP_DATABASE=pg://ann:hunter2@db"

// shop returns the program as a command. Words that start with a capital are its
// variables, and the rest its arguments.
func shop(t *testing.T, words ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute) // only a broken test waits this long
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, os.Args[0])
	cmd.Env = []string{"RUN_SERVER=1"}
	for _, word := range words {
		if 'A' <= word[0] && word[0] <= 'Z' {
			cmd.Env = append(cmd.Env, word)
		} else {
			cmd.Args = append(cmd.Args, word)
		}
	}
	return cmd
}

func callOf(tool string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + tool + `","_meta":{` +
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}` + "\n"
}

// run gives the program one call on standard input, and checks its exit status.
func run(t *testing.T, status int, tool string, words ...string) (stdout, stderr string) {
	t.Helper()
	var out, errOut strings.Builder
	cmd := shop(t, words...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(callOf(tool)), &out, &errOut
	if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%v: got %v, want status %d\n%s", words, err, status, &errOut)
	}
	return out.String(), errOut.String()
}

// A running program is one whose log a test follows.
type running struct {
	*exec.Cmd
	t     *testing.T
	stdin io.Writer
	log   *bufio.Reader
}

func start(t *testing.T, words ...string) *running {
	p := &running{Cmd: shop(t, words...), t: t}
	stdin, inErr := p.StdinPipe()
	stderr, outErr := p.StderrPipe()
	if err := errors.Join(inErr, outErr, p.Start()); err != nil {
		t.Fatal(err)
	}
	p.stdin, p.log = stdin, bufio.NewReader(stderr)
	return p
}

// expect returns what matches in the log's next line.
func (p *running) expect(pattern string) string {
	p.t.Helper()
	line, err := p.log.ReadString('\n')
	match := regexp.MustCompile(pattern).FindString(line)
	if match == "" {
		p.t.Fatalf("read %q (%v), want %s", line, err, pattern)
	}
	return match
}

func (p *running) url() string { return p.expect(`http://127\.0\.0\.1:\d+`) }

func (p *running) signal() {
	if err := p.Process.Signal(syscall.SIGTERM); err != nil {
		p.t.Fatal(err)
	}
}

// terminate returns the rest of the log.
func (p *running) terminate(status int) string {
	p.t.Helper()
	p.signal()
	rest, _ := io.ReadAll(p.log)
	if err := p.Wait(); p.ProcessState.ExitCode() != status {
		p.t.Fatalf("got %v, want status %d\n%s", err, status, rest)
	}
	return string(rest)
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
