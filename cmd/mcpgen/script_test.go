package main

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mcpgen/mcpgen/internal/scratch"
)

var updateScripts = flag.Bool("update", false, "rewrite the expected output in testdata/script")

func TestMain(m *testing.M) {
	// Tests must not find the user's own tokens or keyring. A script's commands have no HOME.
	os.Setenv("MCPGEN_TOKEN_STORE", "file")
	if os.Getenv("MCPGEN_TOKEN_DIR") == "" {
		os.Setenv("MCPGEN_TOKEN_DIR", filepath.Join("testdata", "no-tokens"))
	}
	testscript.Main(m, map[string]func(){"mcpgen": main, "environ": environMain})
}

// TestScripts runs testdata/script. Scripts have no network, $CHECKOUT is this
// repository, $MCPGEN is the command's path, and there are two more commands:
//
//	module [DIR [PATH]]    make DIR (.) a module (example.com/demo) that uses this checkout
//	status N COMMAND...    run a program, which must exit with status N
func TestScripts(t *testing.T) {
	checkout, err := scratch.Checkout()
	if err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPATH").Output()
	if err != nil {
		t.Fatal(err)
	}
	program, err := exec.LookPath("mcpgen")
	if err != nil {
		t.Fatal(err)
	}
	vars := map[string]string{"CHECKOUT": checkout, "MCPGEN": program, "GOPROXY": "off", "GOTOOLCHAIN": "local", "GOFLAGS": "-buildvcs=false"}
	if err := json.Unmarshal(out, &vars); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *updateScripts,
		Setup: func(env *testscript.Env) error {
			for name, value := range vars {
				env.Setenv(name, value)
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"module": scriptModule,
			"status": scriptStatus,
		},
	})
}

func scriptModule(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) > 2 {
		ts.Fatalf("usage: module [DIR [PATH]]")
	}
	args = append(args, []string{".", "example.com/demo"}[len(args):]...)
	ts.Check(scratch.Module(ts.MkAbs(args[0]), args[1]))
}

func scriptStatus(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: status N COMMAND...")
	}
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(*exec.ExitError) //nolint:errorlint // Exec returns it unwrapped
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
