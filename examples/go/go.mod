module signers

go 1.19

require k1batch v0.0.0

replace k1batch => ../../bindings/go
