// Long work without the GIL, in slices between which Python may raise KeyboardInterrupt.
#pragma once

#include <k1batch.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <unistd.h>

#include <span>

namespace nb = nanobind;

template <class T>
using Array = nb::ndarray<T, nb::c_contig, nb::device::cpu>;

// Of shape (rows, 2): the address and the size of each row's bytes. The Python code keeps their
// owner.
using Spans = Array<uint64_t>;

inline std::span<k1b_bytes> items_of(const Spans& spans) {
  static_assert(sizeof(k1b_bytes) == 2 * sizeof(uint64_t));
  return {reinterpret_cast<k1b_bytes*>(spans.data()), spans.shape(0)};
}

// The Python code checks the lengths, but another thread can change a container after that.
void expect_rows(size_t rows, const auto&... arrays) {
  if (((arrays.shape(0) != rows) || ...))
    throw nb::value_error("a column has changed during the call");
}

// Python ends a daemon thread that asks for the GIL while the interpreter exits, by unwinding it.
// The frames above this one cannot be unwound without the GIL, so that thread stays here instead.
template <class Work>
void without_gil(Work work) {
  PyThreadState* const state = PyEval_SaveThread();
  work();
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    for (;;) pause();
  }
}

// The most that a slice takes. It always has a row.
struct Slice {
  size_t rows, bytes;
};

// Calls work(first, count, bytes) on each slice, for as long as that returns true. `items` may be
// empty, if the rows' sizes do not matter. `work` must not throw.
template <class Work>
void in_slices(size_t rows, std::span<const k1b_bytes> items, Slice most, Work work) {
  bool goes_on = true;
  for (size_t first = 0; goes_on && first < rows;) {
    without_gil([&] {
      size_t last = std::min(first + std::max<size_t>(most.rows, 1), rows);
      size_t bytes = 0;
      for (size_t row = first; !items.empty() && row < last; ++row) {
        bytes += items[row].size;
        if (bytes >= most.bytes) last = row + 1;
      }
      goes_on = work(first, last - first, bytes);
      first = last;
    });
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
}

void define_columns(nb::module_& module);
void define_conversions(nb::module_& module);
void define_forms(nb::module_& module);
