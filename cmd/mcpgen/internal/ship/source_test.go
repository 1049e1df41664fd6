package ship

import (
	"bytes"
	"debug/macho"
	"testing"

	"github.com/mcpgen/mcpgen/internal/scratch"
)

// The program imports nothing, as compiling for another platform is slow.
func TestBuildCrossCompiles(t *testing.T) {
	dir := t.TempDir()
	if err := scratch.WriteFiles(dir, map[string]string{"go.mod": "module example.com/empty\n", "main.go": "package main\n\nfunc main() {}\n"}); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	source := must(ReadSource(t.Context(), ".", nil))
	program := must(source.Build(t.Context(), &Release{Version: "1.2.3"}, Platform{"darwin", "arm64"}, ""))
	joined := must(universal(must(standIn(Platform{"darwin", "amd64"})), program))
	arches := must(macho.NewFatFile(bytes.NewReader(joined))).Arches
	if len(arches) != 2 || arches[1].Cpu != macho.CpuArm64 || arches[1].Type != macho.TypeExec {
		t.Errorf("the universal binary holds %+v", arches)
	}
	if bytes.Contains(program, []byte(dir)) {
		t.Error("the binary holds its folder's path")
	}
}
