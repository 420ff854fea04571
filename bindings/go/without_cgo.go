//go:build !(cgo && (amd64 || arm64 || loong64 || mips64le || ppc64le || riscv64))

package k1batch

// The calls of with_cgo.go that need no context. No context can be opened.

func open(Options) (contextCalls, error) { return nil, ErrNoCgo }

func statusString(Status) string { return "an unknown status" }

func fromDER([]byte, bool) (signature [64]byte, ok bool) { return }

func find([]byte, bool, Form, []item) (int, error) { return 0, ErrNoCgo }

func verifyECDSAOne(*[32]byte, *[64]byte, *PublicKey, HighS) (bool, error) { return false, ErrNoCgo }

func recoverOne(*[32]byte, *[64]byte, byte, HighS, bool) (Result, error) { return Result{}, ErrNoCgo }

func verifySchnorrOne([]byte, *[64]byte, *[32]byte) (bool, error) { return false, ErrNoCgo }

func checkTweakOne(_, _, _ *[32]byte, _ byte) (bool, error) { return false, ErrNoCgo }

func oneInfo() (OneRowInfo, error) { return OneRowInfo{}, ErrNoCgo }
