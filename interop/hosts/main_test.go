package hosts

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

// binariesVariable names the folder of built servers. The first process sets it
// for the second, which runs the tests inside the namespace.
const binariesVariable = "MCPGEN_HOSTS_BINARIES"

// notIsolated says why no host may run, if none may.
var notIsolated error

func TestMain(m *testing.M) {
	if os.Getenv(binariesVariable) != "" {
		notIsolated = checkIsolation()
		os.Exit(m.Run())
	}
	status, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(status)
}

// buildAndRun builds first, as the compiler may need the network for modules.
func buildAndRun(m *testing.M) (int, error) {
	dir, err := os.MkdirTemp("", "mcpgen-hosts")
	if err != nil {
		return 1, err
	}
	defer os.RemoveAll(dir)
	if err := errors.Join(buildServers(dir), os.Setenv(binariesVariable, dir)); err != nil {
		return 1, err
	}
	if out, err := isolated("true").CombinedOutput(); err != nil {
		notIsolated = fmt.Errorf("%w: %s", err, out)
		fmt.Println("The real hosts are not run, as they cannot be isolated:", notIsolated)
		return m.Run(), nil
	}
	cmd := isolated(os.Args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return 1, err
	}
	return 0, nil
}

// isolated returns a command that runs in a new network namespace.
func isolated(command ...string) *exec.Cmd {
	args := []string{"--net"}
	if os.Getuid() != 0 {
		args = append(args, "--map-root-user")
	}
	args = append(args, "sh", "-c", `PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"`, "sh")
	return exec.Command("unshare", append(args, command...)...)
}

// checkIsolation looks for itself, rather than trust the variable.
func checkIsolation() error {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the network interface %s is up", i.Name)
		}
	}
	return err
}

// examples returns the names of the examples that are MCP servers.
func examples() (names []string) {
	generated, _ := filepath.Glob(judge.Path("examples/*/mcp_gen.go"))
	for _, file := range generated {
		if name := filepath.Base(filepath.Dir(file)); name != "lineproto" { // has a protocol of its own
			names = append(names, name)
		}
	}
	return names
}

func buildServers(dir string) error {
	sources := map[string]string{"corpus": "gen/internal/corpus/serve", "frozen": "testdata/compat/1/calculator", "mcpgen": "cmd/mcpgen"}
	for _, name := range examples() {
		sources[name] = "examples/" + name
	}
	for name, source := range sources {
		cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", filepath.Join(dir, executable(name)), ".")
		cmd.Dir = judge.Path(source)
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", source, err, out)
		}
	}
	return nil
}

func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// binary returns the path of a built program: an example, "corpus", "frozen" or "mcpgen".
func binary(name string) string { return filepath.Join(os.Getenv(binariesVariable), executable(name)) }
