package k1batch

// #include "columns.h"
import "C"

// Form says what holds some transactions. The zero value is refused.
type Form int32

const (
	// FormBlock is a header, transactions, uncles, and from Shanghai on withdrawals.
	FormBlock Form = C.K1B_FORM_BLOCK
	// FormBody is the same without the header.
	FormBody Form = C.K1B_FORM_BODY
	// FormList is the transactions alone.
	FormList Form = C.K1B_FORM_LIST
)

// ErrBadRLP is the error of Split and Authorizations for bytes that are not what they take.
const ErrBadRLP Status = C.K1B_ERROR_BAD_RLP

// Split finds the transactions in some RLP. They share its memory.
func Split(rlp []byte, form Form) (Encoded, error) { return findItems(rlp, 0, form) }

// Authorizations finds those of a transaction, in the same way. Only type 4 has any.
func Authorizations(transaction []byte) (Encoded, error) { return findItems(transaction, 1, 0) }

func findItems(rlp []byte, inTransaction C.int, form Form) (Encoded, error) {
	var items []item
	var count C.size_t
	status := C.k1b_status(C.K1B_ERROR_NO_ROOM)
	for status == C.K1B_ERROR_NO_ROOM {
		items = make([]item, count)
		longCalls.pass(func() {
			status = C.find_items(first(rlp), C.size_t(len(rlp)), inTransaction, C.k1b_form(form), first(items), C.size_t(len(items)), &count)
		})
	}
	if status != C.K1B_OK {
		return nil, Status(status)
	}
	found := make(Encoded, count)
	for i, each := range items[:count] {
		found[i] = rlp[each.offset:][:each.size:each.size]
	}
	return found, nil
}
