//go:build cgo

// Package library compiles the library's source, without CUDA and libsecp256k1.
package library

// #cgo CPPFLAGS: -I${SRCDIR}/../../../.. -I${SRCDIR}/../../../../include
// #cgo CXXFLAGS: -std=c++20 -O3 -g0 -fno-fast-math -fno-lto -fvisibility=hidden
// #cgo !windows LDFLAGS: -lpthread -lm
// #cgo windows LDFLAGS: -static-libgcc -static-libstdc++ -Wl,-Bstatic -lstdc++ -lpthread -Wl,-Bdynamic
import "C"

import _ "example.com/k1batch" // So that this package depends on the source.
