package replicas

import (
	"bytes"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

// previousRelease is the commit whose replicas must work beside today's.
const previousRelease = "6311eeb"

// buildPreviousRelease returns that release's conformance server, and today's
// worker on that release's runtime.
func buildPreviousRelease(t *testing.T) (conformance, worker string) {
	t.Helper()
	archive, err := exec.Command("git", "-C", judge.Path("."), "archive", previousRelease).Output()
	if err != nil {
		judge.Missing(t, "the checkout's history lacks the previous release, %s: %v", previousRelease, err)
	}
	dir := t.TempDir()
	check(t, os.CopyFS(filepath.Join(dir, "worker"), os.DirFS(judge.Path("interop/replicas/worker"))))
	for _, cmd := range []*exec.Cmd{
		exec.Command("tar", "-x"),
		exec.Command("go", "build", "-o", "bin/", "./examples/conformance", "./worker"),
	} {
		cmd.Dir, cmd.Stdin = dir, bytes.NewReader(archive)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, out)
		}
	}
	return filepath.Join(dir, "bin", "conformance"), filepath.Join(dir, "bin", "worker")
}

func TestPreviousReleaseRunsBesideThisOne(t *testing.T) {
	t.Parallel()
	oldConformance, oldWorker := buildPreviousRelease(t)

	t.Run("state crosses both ways", func(t *testing.T) {
		url := "redis://" + newRedis(t).start(t).addr
		old, current := newWorker(t, oldConformance, url), newWorker(t, build(t, "examples/conformance"), url)
		for name, test := range crossings {
			t.Run(name+" from the old", func(t *testing.T) { test(t, old.url(), current.url()) })
			t.Run(name+" from the new", func(t *testing.T) { test(t, current.url(), old.url()) })
		}
	})

	t.Run("what the old stored outlasts it", func(t *testing.T) {
		url, worker := "redis://"+newRedis(t).start(t).addr, build(t, "interop/replicas/worker")
		s := newSite(t, newWorker(t, oldWorker, url), newWorker(t, worker, url))
		s.flawless = true
		in := openSession(t, s.a.url())
		s.startJob(t, s.a.url(), "old", 0)
		s.startLoad(t)
		s.requireCancellationsCross(t)
		s.stopLoad()

		s.a.stop(t)
		s.a.program = worker
		s.a.start(t)
		in.request("ping", object{}).send(t, s.a.url()).is(t, http.StatusOK)
		s.verify(t)
	})
}
