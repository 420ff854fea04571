module signers

go 1.19

require example.com/k1batch v0.0.0

replace example.com/k1batch => ../..
