// Package source is for Go's tools only. The package to import is bindings/go.
package source

import "embed"

// The library's C++. Naming it here makes `go mod vendor` copy these folders, and makes Go compile them
// again when they change. Nothing uses this variable, so no program contains it.
//
//go:embed cpu include lib math
var files embed.FS
