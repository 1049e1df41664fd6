package judge

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// Revisions are those for which the suite has a requirement set.
var Revisions = []string{"2025-11-25", "2026-07-28"}

// A Check is one verdict of the conformance suite.
type Check struct {
	ID           string          `json:"id"`
	Description  string          `json:"description"`
	Status       string          `json:"status"` // SUCCESS, FAILURE, WARNING, SKIPPED or INFO
	ErrorMessage string          `json:"errorMessage"`
	Details      json.RawMessage `json:"details"`
}

func (c Check) String() string {
	return fmt.Sprintf("%s %s: %s\n%s\n%s", c.Status, c.ID, c.Description, c.ErrorMessage, c.Details)
}

// A Report holds the checks of each scenario that ran, by the scenario's name.
type Report map[string][]Check

// resultPath matches where the suite saves a scenario's checks. A server
// scenario's folder has the prefix "server-" as well.
var resultPath = regexp.MustCompile(`^(.+)-\d{4}-\d\d-\d\dT[\d-]+Z/checks\.json$`)

// RunSuite runs the conformance suite on a side, "server" or "client", with
// args such as "--requirements", "2026-07-28", "--url", url.
func RunSuite(t testing.TB, side string, args ...string) Report {
	t.Helper()
	dir := t.TempDir()
	// The exit status ignores warnings and unscored scenarios, and counts
	// scenarios that a caller may except, so the saved checks decide.
	cmd := Node(t, append([]string{Script(t, Suite), side, "--output-dir", dir}, args...)...)
	out, exitErr := cmd.CombinedOutput()

	report, results := Report{}, os.DirFS(dir)
	err := fs.WalkDir(results, ".", func(name string, _ fs.DirEntry, err error) error {
		m := resultPath.FindStringSubmatch(name)
		if err != nil || m == nil {
			return err
		}
		data, err := fs.ReadFile(results, name)
		if err != nil {
			return err
		}
		var checks []Check
		if err := json.Unmarshal(data, &checks); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		scenario := m[1]
		if side == "server" {
			scenario = strings.TrimPrefix(scenario, "server-")
		}
		report[scenario] = append(report[scenario], checks...)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(report) == 0 {
		t.Fatalf("the suite saved no results (%v):\n%s", exitErr, out)
	}
	return report
}

// Scenarios names all that a revision's requirement set runs on a side, scored
// or not, so that a scenario which left no result is noticed.
func Scenarios(t testing.TB, side, revision string) []string {
	t.Helper()
	out, err := Node(t, Script(t, Suite), "list", "--requirements", revision).Output()
	if err != nil {
		t.Fatalf("listing the scenarios of %s: %v", revision, err)
	}
	var names []string
	var inSide bool
	for line := range strings.Lines(string(out)) {
		switch f := strings.Fields(line); {
		case len(f) == 0:
		case f[0] != "-":
			inSide = strings.EqualFold(f[0], side)
		case len(f) == 2 && inSide, len(f) == 3 && f[2] == "["+side+"]":
			names = append(names, f[1])
		}
	}
	if len(names) == 0 {
		t.Fatalf("no %s scenarios in the suite's list:\n%s", side, out)
	}
	return names
}

// Require runs a subtest for each scenario, which fails on any failure or
// warning, or if the scenario left no checks. Scenarios that match a
// [path.Match] pattern in except are left out.
func (r Report) Require(t *testing.T, scenarios []string, except ...string) {
	t.Helper()
	for _, name := range scenarios {
		if matchesAny(except, name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			if len(r[name]) == 0 {
				t.Fatal("the scenario left no checks")
			}
			for _, check := range r[name] {
				switch check.Status {
				case "SUCCESS", "INFO":
				case "SKIPPED":
					t.Log(check)
				default:
					t.Error(check)
				}
			}
		})
	}
}

// RequireWhole is [Report.Require] for a scenario of which no check may be skipped, as
// all are when the extension that it is about is not declared.
func (r Report) RequireWhole(t *testing.T, scenario string) {
	t.Helper()
	r.Require(t, []string{scenario})
	passed := 0
	for _, check := range r[scenario] {
		switch check.Status {
		case "SUCCESS":
			passed++
		case "SKIPPED":
			t.Error(check)
		}
	}
	if t.Logf("%s: %d checks passed", scenario, passed); passed == 0 {
		t.Fail()
	}
}

func matchesAny(patterns []string, name string) bool {
	for _, pattern := range patterns {
		if ok, _ := path.Match(pattern, name); ok {
			return true
		}
	}
	return false
}

// RequireConformance holds examples/conformance, served at url, to every server
// scenario of both requirement sets, the unscored ones and tasks included.
func RequireConformance(t *testing.T, url string) {
	t.Helper()
	for _, revision := range Revisions {
		t.Run(revision, func(t *testing.T) {
			report := RunSuite(t, "server", "--requirements", revision, "--url", url)
			// Polling needs stream resumption, which 2026-07-28 removed.
			report.Require(t, Scenarios(t, "server", revision), "server-sse-polling")
		})
	}
}
