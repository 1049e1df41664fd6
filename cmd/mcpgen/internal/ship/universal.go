package ship

import (
	"bytes"
	"debug/macho"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// universal joins macOS binaries into one, from which the system runs its CPU's.
// Each stays as it is, so the signature that Go's linker gave it holds.
func universal(programs ...[]byte) ([]byte, error) {
	const (
		pageBits = 14 // arm64 has pages of 16 KiB
		page     = 1 << pageBits
	)
	header := []uint32{macho.MagicFat, uint32(len(programs))}
	out := make([]byte, page)
	for _, program := range programs {
		f, err := macho.NewFile(bytes.NewReader(program))
		if err != nil {
			return nil, fmt.Errorf("reading a binary for macOS: %w", err)
		}
		out = append(out, make([]byte, -len(out)&(page-1))...)
		header = append(header, uint32(f.Cpu), f.SubCpu, uint32(len(out)), uint32(len(program)), pageBits)
		out = append(out, program...)
	}
	if uint64(len(out)) > math.MaxUint32 {
		return nil, errors.New("the binaries for macOS are over the 4 GiB that one file can hold; give --platform only one")
	}
	_, err := binary.Encode(out, binary.BigEndian, header)
	return out, err
}
