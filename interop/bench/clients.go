package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

const clientsDir = "interop/bench/clients/"

// clientCPU samples the CPU that a contender's client spends on a search. All
// call mcpgen's server, and so read the same bytes.
func clientCPU(revision string, callers int) func(*lab, *server) (float64, error) {
	return func(l *lab, s *server) (float64, error) {
		if s.client == "" {
			return 0, nil
		}
		server, err := l.build(serversDir + ours.stdio)
		if err != nil {
			return 0, err
		}
		client, err := l.build(clientsDir + s.client)
		if err != nil {
			return 0, err
		}
		cmd := exec.Command(client, "-server", server, "-revision", revision, "-callers", strconv.Itoa(callers), "-time", l.sample.String())
		if s == ours && l.profiles != "" {
			path, err := l.nextProfile()
			if err != nil {
				return 0, err
			}
			cmd.Args = append(cmd.Args, "-profile", path)
		}
		cmd.Stderr = os.Stderr
		out, err := cmd.Output()
		if err != nil {
			return 0, fmt.Errorf("%s: %w", filepath.Base(client), err)
		}
		return strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	}
}
