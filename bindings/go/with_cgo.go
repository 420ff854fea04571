//go:build cgo && (amd64 || arm64 || loong64 || mips64le || ppc64le || riscv64)

package k1batch

// All the calls of the library. No element type here holds a pointer, and the library keeps none after
// a call, so C may have the slices' own memory.

// #include "columns.h"
// #include "one_row.h"
import "C"

import (
	"runtime/cgo"
	"unsafe"
)

// first gives a pointer to bytes, and not an unsafe.Pointer. For one of those, cgo would look through
// the whole allocation, and refuse an array inside a struct that has pointers too.
func first[T any](items []T) *C.uint8_t {
	if len(items) == 0 {
		return nil
	}
	return (*C.uint8_t)(unsafe.Pointer(&items[0]))
}

func size[T any](items []T) C.size_t { return C.size_t(len(items)) }

func asError(status C.k1b_status) error {
	if status == C.K1B_OK {
		return nil
	}
	return Status(status)
}

func statusString(s Status) string { return C.GoString(C.k1b_status_string(C.k1b_status(s))) }

func fromDER(der []byte, isLax bool) (signature [64]byte, ok bool) {
	if isLax {
		ok = C.k1b_signature_from_der_lax(first(der), size(der), first(signature[:])) == 1
	} else {
		ok = C.k1b_signature_from_der(first(der), size(der), first(signature[:])) == 1
	}
	return signature, ok
}

// find gives the count even if the items have no room for it.
func find(rlp []byte, inTransaction bool, form Form, items []item) (int, error) {
	var count C.size_t
	status := C.find_items(first(rlp), size(rlp), C.bool(inTransaction), C.k1b_form(form), first(items), size(items), &count)
	return int(count), asError(status)
}

// ---- One row ----

func as32(bytes *[32]byte) C.bytes32 { return *(*C.bytes32)(unsafe.Pointer(bytes)) }
func as64(bytes *[64]byte) C.bytes64 { return *(*C.bytes64)(unsafe.Pointer(bytes)) }

func answer(is C.verdict) (bool, error) { return is.valid == 1, asError(is.status) }

func verifyECDSAOne(digest *[32]byte, signature *[64]byte, key *PublicKey, highS HighS) (bool, error) {
	return answer(C.verify_ecdsa_one(as32(digest), as64(signature), *(*C.public_key)(unsafe.Pointer(key)), C.k1b_high_s(highS)))
}

func recoverOne(digest *[32]byte, signature *[64]byte, id byte, highS HighS, wantsAddress bool) (Result, error) {
	found := C.recover_one(as32(digest), as64(signature), C.uint8_t(id), C.k1b_high_s(highS), C.bool(wantsAddress))
	valid, err := answer(found.is)
	return Result{Valid: valid, Key: *(*[65]byte)(unsafe.Pointer(&found.key)), Address: *(*[20]byte)(unsafe.Pointer(&found.address))}, err
}

func verifySchnorrOne(message []byte, signature *[64]byte, key *[32]byte) (bool, error) {
	return answer(C.verify_schnorr_one(first(message), size(message), as64(signature), as32(key)))
}

func checkTweakOne(internalKey, tweak, outputKey *[32]byte, parity byte) (bool, error) {
	return answer(C.check_tweak_one(as32(internalKey), as32(tweak), as32(outputKey), C.uint8_t(parity)))
}

func oneInfo() (OneRowInfo, error) {
	var info C.k1b_one_info
	err := asError(C.k1b_get_one_info(&info, C.sizeof_k1b_one_info))
	return OneRowInfo{Engine(info.engine), uint64(info.faults)}, err
}

// ---- A context ----

type cContext struct{ p *C.k1b_context }

func open(options Options) (contextCalls, error) {
	var config C.k1b_config
	C.k1b_config_init(&config, C.sizeof_k1b_config)
	config.backend = C.k1b_backend(options.Backend)
	config.device = C.int32_t(options.Device)
	config.threads = C.uint32_t(options.Threads)
	config.gpu_min_rows = C.uint64_t(options.GPUMinRows)
	config.max_cpu_engine = C.k1b_engine(options.MaxCPUEngine)
	if options.MaxDeviceMemory != 0 {
		config.max_device_memory = C.uint64_t(options.MaxDeviceMemory)
	}
	if options.TimeoutMS != 0 {
		config.timeout_ms = C.uint32_t(options.TimeoutMS)
	}
	var p *C.k1b_context
	err := asError(C.k1b_open(&config, &p))
	return cContext{p}, err
}

func (c cContext) close() { C.k1b_close(c.p) }

func (c cContext) selfTest() error { return asError(C.k1b_self_test(c.p)) }

func (c cContext) info() (Info, error) {
	var info C.k1b_info
	err := asError(C.k1b_get_info(c.p, &info, C.sizeof_k1b_info))
	return Info{Backend(info.backend), C.GoString(&info.device_name[0]), asError(info.device_status),
		uint64(info.gpu_rows), uint64(info.cpu_rows), uint64(info.device_faults),
		Engine(info.cpu_engine), uint64(info.cpu_faults)}, err
}

func (c cContext) verifyECDSA(digests [][32]byte, signatures [][64]byte, keys []PublicKey, highS HighS, valid []bool) error {
	return asError(C.verify_ecdsa(c.p, size(valid), first(digests), first(signatures), first(keys), C.k1b_high_s(highS), first(valid)))
}

func (c cContext) recoverKeys(digests [][32]byte, signatures [][64]byte, ids []byte, highS HighS, keys [][65]byte, addresses [][20]byte, valid []bool) error {
	return asError(C.recover_keys(c.p, size(valid), first(digests), first(signatures), first(ids), C.k1b_high_s(highS), first(keys), first(addresses), first(valid)))
}

func (c cContext) verifySchnorr(messages [][32]byte, signatures [][64]byte, keys [][32]byte, valid []bool) error {
	return asError(C.verify_schnorr(c.p, size(valid), first(messages), first(signatures), first(keys), first(valid)))
}

func (c cContext) verifyMessages(bytes []byte, items []item, signatures [][64]byte, keys [][32]byte, valid []bool) error {
	return asError(C.verify_messages(c.p, size(valid), first(bytes), first(items), first(signatures), first(keys), first(valid)))
}

func (c cContext) checkTweaks(internalKeys, tweaks, outputKeys [][32]byte, parities []byte, valid []bool) error {
	return asError(C.check_tweaks(c.p, size(valid), first(internalKeys), first(tweaks), first(outputKeys), first(parities), first(valid)))
}

func (c cContext) senders(bytes []byte, offsets []uint64, chainID uint64, highS HighS, addresses [][20]byte, valid []bool, reasons []Reason) error {
	return asError(C.senders(c.p, size(valid), first(bytes), (*C.uint64_t)(unsafe.Pointer(first(offsets))), C.uint64_t(chainID), C.k1b_high_s(highS), first(addresses), first(valid), first(reasons)))
}

func (c cContext) authorities(bytes []byte, items []item, chainID uint64, addresses [][20]byte, valid []bool, reasons []Reason) error {
	return asError(C.authorities(c.p, size(valid), first(bytes), first(items), C.uint64_t(chainID), first(addresses), first(valid), first(reasons)))
}

func (c cContext) hash(bytes []byte, items []item, areTransactions bool, digests [][32]byte) error {
	return asError(C.hash_items(c.p, size(items), first(bytes), first(items), C.bool(areTransactions), first(digests)))
}

// ---- A batch ----

type cBatch struct{ p *C.k1b_batch }

func (c cContext) newBatch() (batchCalls, error) {
	var p *C.k1b_batch
	err := asError(C.k1b_batch_create(c.p, &p))
	return cBatch{p}, err
}

func (b cBatch) destroy() { C.k1b_batch_destroy(b.p) }

func (b cBatch) clear() error { return asError(C.k1b_batch_clear(b.p)) }

func place(number *int) *C.size_t { return (*C.size_t)(unsafe.Pointer(number)) }

func (b cBatch) addECDSA(digest *[32]byte, signature *[64]byte, key []byte, highS HighS, row *int) error {
	return asError(C.k1b_batch_add_ecdsa(b.p, first(digest[:]), first(signature[:]), first(key), size(key), C.k1b_high_s(highS), place(row)))
}

func (b cBatch) addRecovery(digest *[32]byte, signature *[64]byte, id byte, highS HighS, row *int) error {
	return asError(C.k1b_batch_add_recover(b.p, first(digest[:]), first(signature[:]), C.uint8_t(id), C.k1b_high_s(highS), place(row)))
}

func (b cBatch) addSchnorr(message []byte, signature *[64]byte, key *[32]byte, row *int) error {
	return asError(C.k1b_batch_add_schnorr(b.p, first(message), size(message), first(signature[:]), first(key[:]), place(row)))
}

func (b cBatch) addTweak(internalKey, tweak, outputKey *[32]byte, parity byte, row *int) error {
	return asError(C.k1b_batch_add_tweak(b.p, first(internalKey[:]), first(tweak[:]), first(outputKey[:]), C.uint8_t(parity), place(row)))
}

func (b cBatch) addTransaction(raw []byte, chainID uint64, highS HighS, row, authorizations *int) error {
	return asError(C.add_transaction(b.p, first(raw), size(raw), C.uint64_t(chainID), C.k1b_high_s(highS), place(row), place(authorizations)))
}

func (b cBatch) submit(done func(error)) error {
	handle := cgo.NewHandle(done)
	err := asError(C.submit(b.p, C.uintptr_t(handle)))
	if err != nil {
		handle.Delete()
	}
	return err
}

//export k1batch_go_done
func k1batch_go_done(user C.uintptr_t, status C.k1b_status) {
	handle := cgo.Handle(user)
	done := handle.Value().(func(error))
	handle.Delete()
	done(asError(status))
}

func (b cBatch) result(row int, to *Result) error {
	return asError(C.batch_result(b.p, C.size_t(row), (*C.uint8_t)(unsafe.Pointer(&to.Valid)), (*C.uint8_t)(&to.Reason), first(to.Key[:]), first(to.Address[:])))
}
