package k1batch

// Split finds the transactions in some RLP. They share its memory.
func Split(rlp []byte, form Form) (Encoded, error) { return findItems(rlp, false, form) }

// Authorizations finds those of a transaction, in the same way. Only type 4 has any.
func Authorizations(transaction []byte) (Encoded, error) { return findItems(transaction, true, 0) }

func findItems(rlp []byte, inTransaction bool, form Form) (Encoded, error) {
	var items []item
	var count int
	var err error = noRoom
	for err == noRoom {
		items = make([]item, count)
		err = longCalls.pass(func() (err error) {
			count, err = find(rlp, inTransaction, form, items)
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	found := make(Encoded, count)
	for i, each := range items[:count] {
		found[i] = rlp[each.offset:][:each.size:each.size]
	}
	return found, nil
}
