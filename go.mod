// Once the project is hosted, put its address in place of example.com/k1batch:
// bindings/go/README.md says how.
module example.com/k1batch

go 1.19
