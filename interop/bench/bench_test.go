package main

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/interop/bench/internal/drive"
	"github.com/mcpgen/mcpgen/interop/bench/internal/tools"
	"github.com/mcpgen/mcpgen/interop/bench/internal/workload"
	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

func briefLab(t *testing.T) *lab {
	if runtime.GOOS != "linux" {
		t.Skip("the benchmark needs Linux")
	}
	return &lab{dir: t.TempDir(), servers: servers[:4], rounds: 1, sample: time.Millisecond}
}

// The figures of so short a run mean nothing; its answers are verified all the same.
func TestEveryServerAnswersEveryRowRightly(t *testing.T) {
	l := briefLab(t)
	for _, revision := range []string{drive.Handshake, drive.Modern} {
		r, err := l.measure(comparisons(revision), nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range r.rows {
			if _, known := row.advantage(); !known {
				t.Errorf("%s has no figure for some server", row.key)
			}
		}
	}
	for _, row := range toolchainRows(2) {
		if figure, err := row.sample(l, ours); err != nil || figure <= 0 {
			t.Errorf("%s gives %v, %v", row.key, figure, err)
		}
	}
	if err := l.requireValidation(floor); err == nil {
		t.Error("the floor, which validates nothing, passed for a server that does")
	}
}

func TestOptionalServersAnswerRightly(t *testing.T) {
	judge.Script(t, "server")
	if _, err := exec.LookPath("fastmcp"); err != nil {
		judge.Missing(t, "FastMCP is not installed: %v", err)
	}
	l := briefLab(t)
	l.servers = servers[4:]
	rows := slices.DeleteFunc(comparisons(drive.Modern), func(c comparison) bool { return c.key != "http-search" })
	r, err := l.measure(rows, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range l.servers {
		if r.rows[0].medians[s] <= 0 {
			t.Errorf("%s has no figure", s.name)
		}
	}
}

func TestPeersEnforceTheSchemaThatMcpgenGenerates(t *testing.T) {
	ses, err := briefLab(t).overStdio(ours, drive.Modern)
	if err != nil {
		t.Fatal(err)
	}
	defer ses.Stop()
	listed, err := ses.clients[0].Tools()
	if err != nil {
		t.Fatal(err)
	}
	search := listed[slices.IndexFunc(listed, func(tool drive.Tool) bool { return tool.Name == "search" })]
	var generated, given map[string]any
	if err := json.Unmarshal(search.InputSchema, &generated); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(tools.QuerySchema), &given); err != nil {
		t.Fatal(err)
	}
	prose := cmpopts.IgnoreMapEntries(func(key string, _ any) bool { return key == "description" })
	if diff := cmp.Diff(generated, given, prose); diff != "" {
		t.Errorf("-generated +given to the peers:\n%s", diff)
	}
}

func TestTheMeasuredClientIsWhatMcpgenGenerates(t *testing.T) {
	m, faults, err := gen.Describe(t.Context(), gen.Config{}, "./servers/mcpgen")
	if m == nil {
		t.Fatal(faults, err)
	}
	result, err := m.Client("clients/mcpgen")
	if err != nil || result.Files[0].Stale() {
		t.Errorf("run go generate ./bench/clients/... (%v)", err)
	}
}

func TestWorkloadsHaveTheirStatedSizes(t *testing.T) {
	for _, c := range workload.Search().Cases {
		if in, out := len(c.Arguments), len(c.Structured); in < 950 || in > 1100 || out < 3800 || out > 4300 {
			t.Errorf("search sends %d bytes and gets %d, want about 1 KB and 4 KB", in, out)
		}
	}
	for _, c := range workload.Echo(mib).Cases {
		if len(c.Text) != mib {
			t.Errorf("echo sends %d bytes, want 1 MiB", len(c.Text))
		}
	}
}

func TestPageKeepsItsProseAndJudgesAgainstTheBetterPeer(t *testing.T) {
	before := &server{name: "before", checkout: "elsewhere"}
	r := &report{servers: append(slices.Clone(servers), before), calculator: 2.5 * mib, rows: []result{
		{comparison{title: "a < b", format: seconds}, map[*server]float64{ours: 2e-6, servers[1]: 90e-6, servers[2]: 30e-6, floor: 1e-6}},
		{comparison{title: "no floor", format: seconds}, map[*server]float64{ours: 1e-3, servers[1]: 2e-3, servers[2]: 3e-3}},
		{comparison{title: "no peers", format: seconds}, map[*server]float64{ours: 1, before: 2}},
	}}
	r.findings = []finding{{figure{"grew", size}, change{mib, 13 * mib}}}

	dir := t.TempDir()
	path := filepath.Join(dir, "speed.md")
	if err := os.WriteFile(path, []byte("intro\n"+docStart+"\nstale\n"+docEnd+"\noutro\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := r.writeDoc(path); err != nil {
		t.Fatal(err)
	}
	page, _ := os.ReadFile(path)
	got := strings.Join(strings.Fields(string(page)), " ")
	for _, want := range []string{
		"intro " + docStart + " ![", "(speed.svg)", docEnd + " outro",
		"| a < b | 2.00 µs | 90.0 µs | 30.0 µs | 1.00 µs | 15.0 | | no floor | 1.00 ms | 2.00 ms | 3.00 ms | | 2.00 |",
		"| Measure | mcpgen | before | Of before |", "| no peers | 1.00 s | 2.00 s | 0.50 |",
		"| grew | 1.00 MiB | 13.0 MiB | 13.0 |", "is 2.50 MiB.",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the page lacks %q:\n%s", want, page)
		}
	}
	chart, _ := os.ReadFile(filepath.Join(dir, "speed.svg"))
	var svg struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(chart, &svg); err != nil || !slices.Contains(svg.Texts, "a < b") {
		t.Errorf("the chart is not XML with a label for each row (%v):\n%s", err, chart)
	}
}
