//go:build cgo && (amd64 || arm64 || loong64 || mips64le || ppc64le || riscv64) && !k1batch_system

package k1batch

// #cgo CFLAGS: -I${SRCDIR}/../../include
import "C"

import _ "example.com/k1batch/bindings/go/internal/library" // It defines the C calls.
