package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/interop/bench/internal/drive"
	"github.com/mcpgen/mcpgen/interop/bench/internal/workload"
)

// toolchainRows have no peers: they compare mcpgen with another checkout of it.
func toolchainRows(tools int) []comparison {
	row := func(key, title string, format func(float64) string, of func(*lab, *server, string) (float64, error)) comparison {
		return comparison{key: key, title: fmt.Sprintf(title, tools), format: format, sample: func(l *lab, s *server) (float64, error) {
			if s != ours && s.checkout == "" {
				return 0, nil
			}
			dir, err := l.project(s, tools)
			if err != nil {
				return 0, err
			}
			return of(l, s, dir)
		}}
	}
	return []comparison{
		row("generate", "Generating %d tools, with a warm build cache", seconds, (*lab).generationTime),
		row("compile-time", "Compiling %d tools: CPU", seconds, func(_ *lab, _ *server, dir string) (float64, error) {
			c, err := compilerCost(dir)
			return c.cpu, err
		}),
		row("compile-memory", "Compiling %d tools: peak memory", size, func(_ *lab, _ *server, dir string) (float64, error) {
			c, err := compilerCost(dir)
			return c.peak, err
		}),
	}
}

// project returns a module of generated tools, which it makes on first use.
func (l *lab) project(s *server, tools int) (string, error) {
	dir := filepath.Join(l.dir, "project-"+s.name)
	if err := os.Mkdir(dir, 0o777); errors.Is(err, os.ErrExist) {
		return dir, nil
	}
	root, err := runIn(filepath.Join(s.checkout, "."), "go", "list", "-m", "-f", "{{.Dir}}", module)
	if err != nil {
		return "", err
	}
	goMod := fmt.Sprintf("module tools\n\ngo 1.26.0\n\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", module, strings.TrimSpace(root))
	if err := errors.Join(
		os.WriteFile(filepath.Join(dir, "go.mod"), []byte(goMod), 0o666),
		os.WriteFile(filepath.Join(dir, "tools.go"), []byte(workload.ToolsSource(tools)), 0o666),
	); err != nil {
		return "", err
	}
	if _, err := l.generationTime(s, dir); err != nil {
		return "", err
	}
	_, err = runIn(dir, "go", "build", module+"/runtime/mcp")
	return dir, err
}

// generationTime is the time of a whole run, the go command's part included.
func (l *lab) generationTime(s *server, dir string) (float64, error) {
	mcpgen, err := l.buildIn(s.checkout, "cmd/mcpgen")
	if err != nil {
		return 0, err
	}
	start := time.Now()
	_, err = runIn(dir, mcpgen)
	return time.Since(start).Seconds(), err
}

// compilerCost builds a module's package, after an edit that defeats the cache.
func compilerCost(dir string) (cost, error) {
	edit := "package tools\n\nconst _ = " + strconv.FormatInt(time.Now().UnixNano(), 10) + "\n"
	if err := os.WriteFile(filepath.Join(dir, "edit.go"), []byte(edit), 0o666); err != nil {
		return cost{}, err
	}
	cmd := exec.Command("go", "build", ".")
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	if err := cmd.Run(); err != nil {
		return cost{}, err
	}
	state := cmd.ProcessState
	return cost{(state.UserTime() + state.SystemTime()).Seconds(), drive.PeakMemory(state)}, nil
}

func runIn(dir, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd, err)
	}
	return string(out), nil
}
