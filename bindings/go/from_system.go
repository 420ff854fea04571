//go:build cgo && (amd64 || arm64 || loong64 || mips64le || ppc64le || riscv64) && k1batch_system

package k1batch

// #cgo pkg-config: k1batch
import "C"
