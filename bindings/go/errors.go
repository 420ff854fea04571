package k1batch

import "errors"

// Status is an error from the library: a k1b_status of k1batch.h.
type Status int32

func (s Status) Error() string {
	if s == builtWithoutCUDA || s == builtWithoutLibsecp256k1 {
		return "k1batch: " + statusString(s) + ": install a library that has it, and build with the tag k1batch_system"
	}
	return "k1batch: " + statusString(s)
}

// MeansNoGPU says whether this machine or build has no GPU, as opposed to a broken one.
func (s Status) MeansNoGPU() bool {
	return s == builtWithoutCUDA || s == noDriver || s == noDevice || s == staticProgram
}

var (
	// ErrClosed is the error of a call after Close.
	ErrClosed = errors.New("k1batch: the context or the batch is closed")
	// ErrLengths is the error of a call whose slices do not belong together.
	ErrLengths = errors.New("k1batch: the slices differ in length")
	// ErrNoCgo is the error of every call in a program that cannot have the library.
	ErrNoCgo = errors.New("k1batch: the program was built without cgo, or for a target that is not 64-bit and little-endian")
)
