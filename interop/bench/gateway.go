package main

import (
	"os/exec"

	"github.com/mcpgen/mcpgen/interop/bench/internal/workload"
)

// gatewayCost is stdioCost for "mcpgen serve" in front of mcpgen's server. The upstream
// is another process, so its CPU is not counted.
func (l *lab) gatewayCost(w workload.Workload, revision string) (cost, error) {
	upstream, err := l.build(serversDir + ours.stdio)
	if err != nil {
		return cost{}, err
	}
	mcpgen, err := l.build("cmd/mcpgen")
	if err != nil {
		return cost{}, err
	}
	ses, err := connectStdio(exec.Command(mcpgen, "serve", "--protocol", revision, "--", upstream), revision)
	if err != nil {
		return cost{}, err
	}
	defer ses.Stop()
	return l.chargeStream(ses, w, callsInFlight)
}
