package k1batch

// The numbers are those of k1batch.h, whose names are beside them for a test to compare.

// Backend says where rows are judged.
type Backend int32

const (
	// Auto is the GPU where there is one and it is quicker, and otherwise the CPU.
	Auto Backend = 0 // K1B_BACKEND_AUTO
	// CUDA is the GPU, or an error. It needs the tag k1batch_system.
	CUDA Backend = 1 // K1B_BACKEND_CUDA
	// CPU is the fastest engine that this CPU has, on a pool of threads.
	CPU Backend = 2 // K1B_BACKEND_CPU
	// Reference is libsecp256k1, for an independent recheck. It needs that tag too.
	Reference Backend = 3 // K1B_BACKEND_REFERENCE
)

// Engine is what judges rows on the CPU.
type Engine int64

// The engines, from the slowest to the fastest, which is not the order of their numbers.
// BestEngine is only for Options.
const (
	BestEngine   Engine = 0 // K1B_ENGINE_BEST
	Libsecp256k1 Engine = 1 // K1B_ENGINE_LIBSECP256K1
	Scalar       Engine = 4 // K1B_ENGINE_SCALAR
	AVX2         Engine = 2 // K1B_ENGINE_AVX2
	IFMA         Engine = 3 // K1B_ENGINE_IFMA
)

func (e Engine) String() string {
	return nameOf(uint64(e), "unknown", "best", "libsecp256k1", "avx2", "ifma", "scalar")
}

// HighS is the rule for s above n/2. Chains differ, so the zero value is refused.
type HighS int32

// The two rules.
const (
	AcceptHighS HighS = 1 // K1B_HIGH_S_ACCEPT
	RejectHighS HighS = 2 // K1B_HIGH_S_REJECT
)

// Form says what holds some transactions. The zero value is refused.
type Form int32

const (
	// FormBlock is a header, transactions, uncles, and from Shanghai on withdrawals.
	FormBlock Form = 1 // K1B_FORM_BLOCK
	// FormBody is the same without the header.
	FormBody Form = 2 // K1B_FORM_BODY
	// FormList is the transactions alone.
	FormList Form = 3 // K1B_FORM_LIST
	// FormLooseBlock is FormBlock with any items after the uncles, as other chains have.
	FormLooseBlock Form = 4 // K1B_FORM_LOOSE_BLOCK
	// FormLooseBody is the same for FormBody.
	FormLooseBody Form = 5 // K1B_FORM_LOOSE_BODY
)

// Reason says why a transaction has no sender, or an authorization no authority.
type Reason uint8

// The reasons. After a fork, a transaction of UnknownType may be a good one, and so may one that
// HasHighS, before Homestead.
const (
	Valid        Reason = 0 // K1B_REASON_NONE
	Malformed    Reason = 1 // K1B_REASON_MALFORMED
	UnknownType  Reason = 2 // K1B_REASON_UNKNOWN_TYPE
	WrongChain   Reason = 3 // K1B_REASON_WRONG_CHAIN
	BadSignature Reason = 4 // K1B_REASON_BAD_SIGNATURE
	TooLarge     Reason = 5 // K1B_REASON_TOO_LARGE
	HasHighS     Reason = 6 // K1B_REASON_HIGH_S
	LastNonce    Reason = 7 // K1B_REASON_LAST_NONCE
)

func (r Reason) String() string {
	return nameOf(uint64(r), "invalid", "valid", "malformed", "unknown type", "wrong chain", "bad signature", "too large", "high s", "last nonce")
}

func nameOf(number uint64, otherwise string, names ...string) string {
	if number >= uint64(len(names)) {
		return otherwise
	}
	return names[number]
}

// ErrBadRLP is the error of Split and Authorizations for bytes that are not what they take.
const ErrBadRLP Status = 31 // K1B_ERROR_BAD_RLP

const (
	noRoom                   Status = 32 // K1B_ERROR_NO_ROOM
	builtWithoutCUDA         Status = 40 // K1B_ERROR_BUILT_WITHOUT_CUDA
	noDriver                 Status = 41 // K1B_ERROR_NO_DRIVER
	noDevice                 Status = 43 // K1B_ERROR_NO_DEVICE
	staticProgram            Status = 48 // K1B_ERROR_STATIC_PROGRAM
	builtWithoutLibsecp256k1 Status = 50 // K1B_ERROR_BUILT_WITHOUT_LIBSECP256K1
)
