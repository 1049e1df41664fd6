package ship

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
)

// A File is an output, or a member of an archive.
type File struct {
	Path       string // with slashes
	Data       []byte
	Executable bool
}

// A Step makes one output. It may use those of the steps before it.
type Step struct {
	Path       string
	executable bool
	produce    func() ([]byte, error)
}

// A Plan lists a release's outputs before any is made, so that a file that is
// in the way is found before the slow builds.
type Plan struct {
	Steps []Step

	r    *Release
	made map[string][]byte
}

// NewPlan returns the steps of a completed release. build compiles the server.
func NewPlan(r *Release, build func(Platform) ([]byte, error)) *Plan {
	p := &Plan{r: r, made: map[string][]byte{}}
	for _, platform := range r.Platforms {
		p.Steps = append(p.Steps, Step{r.binaryPath(platform), true, func() ([]byte, error) { return build(platform) }})
	}
	if r.Has("mcpb") {
		p.addBundles()
	}
	if r.Has("npm") {
		p.addNPM()
	}
	if r.Has("container") {
		p.addContainer()
	}
	if r.Has("registry") {
		p.add("server.json", p.serverJSON)
	}
	p.add("SHA256SUMS", p.checksums)
	return p
}

// Run does a step. Steps must be run in order.
func (p *Plan) Run(s Step) (File, error) {
	data, err := s.produce()
	p.made[s.Path] = data
	return File{s.Path, data, s.executable}, err
}

func (p *Plan) add(path string, produce func() ([]byte, error)) {
	p.Steps = append(p.Steps, Step{Path: path, produce: produce})
}

// stem starts the names of a release's files.
func (r *Release) stem() string { return r.Name + "-" + r.Version }

func (r *Release) binaryPath(p Platform) string { return p.executable(r.stem() + "-" + p.label()) }

func (p *Plan) binary(platform Platform) []byte { return p.made[p.r.binaryPath(platform)] }

func (p *Plan) checksums() (text []byte, err error) {
	for _, path := range slices.Sorted(maps.Keys(p.made)) {
		text = fmt.Appendf(text, "%s  %s\n", checksum(p.made[path]), path)
	}
	return text, nil
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
