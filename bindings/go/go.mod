module k1batch

go 1.19
