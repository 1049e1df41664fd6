package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/interop/bench/internal/drive"
	"github.com/mcpgen/mcpgen/interop/bench/internal/workload"
	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

const (
	module     = "github.com/mcpgen/mcpgen"
	serversDir = "interop/bench/servers/"
)

// A server is one contender, with the folders of its programs.
type server struct {
	name        string
	stdio, http string
	client      string // the folder of its client, if that is measured
	peer        bool
	modernFlags []string // that it needs to serve 2026-07-28 over HTTP
	checkout    string   // that it is built in, if not this one
	interpreter string   // that runs its programs, if they are not in Go
	revision    string   // the only one that it serves, if it does not have both
}

var (
	ours  = &server{name: "mcpgen", stdio: "mcpgen/stdio", http: "mcpgen/http", client: "mcpgen"}
	floor = &server{name: "floor", stdio: "floor/stdio", http: "floor/http"}

	servers = []*server{
		ours,
		{name: "go-sdk", stdio: "gosdk", http: "gosdk", client: "gosdk", peer: true, modernFlags: []string{"-stateless"}},
		{name: "mcp-go", stdio: "mcpgo", http: "mcpgo", client: "mcpgo", peer: true},
		floor,
		{name: "typescript", stdio: "typescript/server.mjs", http: "typescript/server.mjs", interpreter: "node"},
		{name: "fastmcp", stdio: "fastmcp/server.py", http: "fastmcp/server.py", interpreter: "python3", revision: drive.Handshake},
	}
)

// choose sets the servers to measure, by name.
func (l *lab) choose(names []string) error {
	for _, name := range names {
		i := slices.IndexFunc(servers, func(s *server) bool { return s.name == name })
		if i < 0 {
			return fmt.Errorf("unknown server %q; want mcpgen, go-sdk, mcp-go, floor, typescript or fastmcp", name)
		}
		l.servers = append(l.servers, servers[i])
	}
	return nil
}

// build compiles a folder of the checkout once, stripped as for a release.
func (l *lab) build(folder string, flags ...string) (string, error) {
	return l.buildIn("", folder, flags...)
}

// buildIn is build for any checkout. The empty name is this one.
func (l *lab) buildIn(checkout, folder string, flags ...string) (string, error) {
	binary, dir := filepath.Join(l.dir, strings.ReplaceAll(folder, "/", "-")), ""
	if checkout != "" {
		binary, dir = binary+"-other", filepath.Join(checkout, "interop")
	}
	if _, err := os.Stat(binary); err == nil {
		return binary, nil
	}
	args := slices.Concat([]string{"build", "-ldflags=-s -w", "-o", binary}, flags, []string{module + "/" + folder})
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", folder, err, out)
	}
	return binary, nil
}

// command returns the command that runs one of a server's programs.
func (l *lab) command(s *server, program string, args ...string) (*exec.Cmd, error) {
	if s.interpreter != "" {
		return exec.Command(s.interpreter, append([]string{judge.Path(serversDir + program)}, args...)...), nil
	}
	if s != ours || l.profiles == "" {
		binary, err := l.buildIn(s.checkout, serversDir+program)
		return exec.Command(binary, args...), err
	}
	profile, err := l.nextProfile()
	if err != nil {
		return nil, err
	}
	binary, err := l.build(serversDir+program, "-tags=profile")
	cmd := exec.Command(binary, args...)
	cmd.Env = append(os.Environ(), "BENCH_PROFILE="+profile)
	return cmd, err
}

// nextProfile returns the path for a process's CPU profile.
func (l *lab) nextProfile() (string, error) {
	l.profiled++
	return filepath.Join(l.profiles, fmt.Sprintf("%s-%d.prof", l.row, l.profiled)), os.MkdirAll(l.profiles, 0o777)
}

// A session is a fresh server process and the connections to it.
type session struct {
	*drive.Process
	clients []*drive.Client
}

func (l *lab) overStdio(s *server, revision string, args ...string) (*session, error) {
	cmd, err := l.command(s, s.stdio, args...)
	if err != nil {
		return nil, err
	}
	return connectStdio(cmd, cmp.Or(s.revision, revision))
}

func connectStdio(cmd *exec.Cmd, revision string) (*session, error) {
	p, err := drive.StartStdio(cmd)
	if err != nil {
		return nil, err
	}
	return connect(p, revision, 1)
}

func (l *lab) overHTTP(s *server, revision string, connections int) (*session, error) {
	cmd, err := l.command(s, s.http)
	if err != nil {
		return nil, err
	}
	if revision == drive.Modern {
		cmd.Args = append(cmd.Args, s.modernFlags...)
	}
	p, err := drive.StartHTTP(cmd, os.Stderr)
	if err != nil {
		return nil, err
	}
	return connect(p, cmp.Or(s.revision, revision), connections)
}

func connect(p *drive.Process, revision string, connections int) (*session, error) {
	s := &session{Process: p}
	for range connections {
		c, err := p.Connect(revision)
		if err != nil {
			p.Stop()
			return nil, err
		}
		s.clients = append(s.clients, c)
	}
	return s, nil
}

// requireValidation makes sure that a server pays for checking its input.
func (l *lab) requireValidation(s *server) error {
	ses, err := l.overStdio(s, drive.Modern)
	if err != nil {
		return err
	}
	defer ses.Stop()
	for _, arguments := range workload.InvalidSearches() {
		refused, err := ses.clients[0].Refuses("search", arguments)
		if err != nil {
			return err
		}
		if !refused {
			return fmt.Errorf("invalid arguments were accepted: %s", arguments)
		}
	}
	return nil
}
