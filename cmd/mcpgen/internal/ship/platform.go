package ship

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
)

// A Platform is a system and a CPU, as GOOS and GOARCH name them.
type Platform struct{ OS, Arch string }

// DefaultPlatforms are those that hosts run on.
var DefaultPlatforms = []string{"darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64", "windows/amd64", "windows/arm64"}

var otherPlatforms = []string{"linux/386", "linux/arm", "linux/ppc64le", "linux/riscv64", "linux/s390x", "windows/386"}

// cpus has other programs' names for each GOARCH.
var cpus = map[string]struct {
	node  string // process.arch
	uname string // a shell pattern for what "uname -m" prints
}{
	"386":     {"ia32", "i?86"},
	"amd64":   {"x64", "x86_64"},
	"arm":     {"arm", "armv[78]*"},
	"arm64":   {"arm64", "aarch64"},
	"ppc64le": {"ppc64", "ppc64le"},
	"riscv64": {"riscv64", "riscv64"},
	"s390x":   {"s390x", "s390x"},
}

// ParsePlatforms reads names such as "linux/amd64", or "local" for this
// machine's. It sorts them, so that their order changes no output.
func ParsePlatforms(names []string) (platforms []Platform, err error) {
	known := slices.Sorted(slices.Values(slices.Concat(DefaultPlatforms, otherPlatforms)))
	for _, name := range names {
		if name = strings.TrimSpace(name); name == "local" {
			name = runtime.GOOS + "/" + runtime.GOARCH
		}
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown platform %q; give local, or any of %s", name, strings.Join(known, ", "))
		}
		system, arch, _ := strings.Cut(name, "/")
		platforms = append(platforms, Platform{system, arch})
	}
	if platforms == nil {
		return nil, fmt.Errorf("--platform is empty; give local, or any of %s", strings.Join(known, ", "))
	}
	slices.SortFunc(platforms, func(a, b Platform) int { return cmp.Compare(a.String(), b.String()) })
	return slices.Compact(platforms), nil
}

func (p Platform) String() string { return p.OS + "/" + p.Arch }

// label stands for the platform in a file's name.
func (p Platform) label() string { return p.OS + "-" + p.Arch }

// executable returns the name of a program's file.
func (p Platform) executable(name string) string {
	if p.OS == "windows" {
		return name + ".exe"
	}
	return name
}

// nodeOS returns the system's name in Node, which bundles use too.
func (p Platform) nodeOS() string {
	if p.OS == "windows" {
		return "win32"
	}
	return p.OS
}

// on returns the platforms of one system.
func on(system string, platforms []Platform) []Platform {
	return slices.DeleteFunc(slices.Clone(platforms), func(p Platform) bool { return p.OS != system })
}
