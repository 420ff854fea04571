//go:build cgo && k1batch_system

package k1batch_test

func init() { isInstalled = true }
