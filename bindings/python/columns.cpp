// Where the rows of Python's lists and of Arrow's arrays lie.
#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "work.h"

namespace {

// Holds the items of a list or an array, which another thread may take out of it during a call.
class Held {
 public:
  // Writes the spans and marks the nulls, unless an item is unusual. So are those of the type
  // `refused`. `source` is a list, or the address and the stride of NumPy's objects. `room` has a
  // word for each.
  Held(nb::handle source, const nb::type_object& refused, const Array<uintptr_t>& room,
       const Spans& spans, const Array<bool>& nulls)
      : room_(room), objects_(reinterpret_cast<PyObject**>(room.data()), room.size()) {
    const std::span<k1b_bytes> items = items_of(spans);
    expect_rows(items.size(), room, nulls);
    list_objects(source);
    for (; held_ < items.size() && !is_unusual; ++held_) {
      PyObject* object = visit(held_);
      Py_INCREF(object);
      const bool is_null = !read(object, items[held_]);
      nulls.data()[held_] = is_null;
      has_nulls |= is_null;
      is_unusual |= reinterpret_cast<PyObject*>(Py_TYPE(object)) == refused.ptr();
    }
    is_unusual |= has_text && has_bytes_;
  }

  ~Held() {
    for (size_t i = 0; i < held_; ++i) Py_DECREF(visit(i));
  }
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;

  bool has_text = false;
  bool has_nulls = false;
  bool is_unusual = false;

 private:
  void list_objects(nb::handle source) const {
    if (nb::isinstance<nb::list>(source)) {
      if (nb::borrow<nb::list>(source).size() != objects_.size())
        throw nb::value_error("a list has changed during the call");
      Py_ssize_t index = 0;
      for (PyObject*& object : objects_) object = PyList_GetItem(source.ptr(), index++);
      return;
    }
    auto [address, stride] = nb::cast<std::pair<intptr_t, intptr_t>>(source);
    for (PyObject*& object : objects_) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      std::memcpy(&object, reinterpret_cast<void*>(address), sizeof(void*));
      if (object == nullptr) object = Py_None;  // As NumPy shows it.
      address += stride;
    }
  }

  // Each object has a cache line of its own, and waiting for it is most of the work.
  PyObject* visit(size_t i) const {
    __builtin_prefetch(objects_[std::min(i + 24, objects_.size() - 1)], 1);
    return objects_[i];
  }

  // Returns whether it has a value.
  bool read(PyObject* object, k1b_bytes& item) {
    const char* data = nullptr;
    Py_ssize_t size = 0;
    if (PyBytes_CheckExact(object) || PyBytes_Check(object)) {
      has_bytes_ = true;
      PyBytes_AsStringAndSize(object, const_cast<char**>(&data), &size);
    } else if (PyUnicode_Check(object)) {
      has_text = true;
      data = PyUnicode_AsUTF8AndSize(object, &size);
      is_unusual |= data == nullptr;
      if (data == nullptr) PyErr_Clear();
    } else if (object != Py_None) {
      is_unusual |= !PyFloat_Check(object) || !std::isnan(PyFloat_AsDouble(object));
    }
    item = {reinterpret_cast<const uint8_t*>(data),
            data == nullptr ? 0 : static_cast<size_t>(size)};
    return data != nullptr;
  }

  Array<uintptr_t> room_;
  std::span<PyObject*> objects_;
  size_t held_ = 0;
  bool has_bytes_ = false;
};

// Arrow does not check an array when it is made, so a range may lie outside its buffer. Then it is
// cut.
k1b_bytes within(const Array<const uint8_t>& buffer, uint64_t start, uint64_t size) {
  start = std::min<uint64_t>(start, buffer.size());
  return {buffer.data() + start, std::min(size, buffer.size() - start)};
}

// Needs one offset more than there are spans.
template <class Offset>
void spans_between(const Array<const Offset>& offsets, const Array<const uint8_t>& data,
                   const Spans& spans) {
  const Offset* offset = offsets.data();
  for (k1b_bytes& item : items_of(spans)) {
    item = within(data, offset[0], offset[1] - offset[0]);
    ++offset;
  }
}

// A view of Arrow has a size, and then up to 12 bytes themselves, or else where they lie.
struct View {
  uint32_t size, prefix, buffer, offset;
};

void spans_of_views(const Array<const uint8_t>& views,
                    const std::vector<Array<const uint8_t>>& buffers, const Spans& spans) {
  View view = {};
  const uint8_t* next = views.data();
  for (k1b_bytes& item : items_of(spans)) {
    std::memcpy(&view, next, sizeof view);
    item = {next + sizeof view.size, view.size};
    if (view.size > 12)
      item = view.buffer < buffers.size() ? within(buffers[view.buffer], view.offset, view.size)
                                          : k1b_bytes{};
    next += sizeof view;
  }
}

// The buffer, the offset and the size of each run of adjacent rows. There are none if a row has
// another width, or if there would be too many.
std::vector<std::array<uint64_t, 3>> runs_of_views(const Array<const uint8_t>& views, size_t width,
                                                   size_t most) {
  std::vector<std::array<uint64_t, 3>> runs;
  View view = {};
  for (size_t at = 0; at + sizeof view <= views.size(); at += sizeof view) {
    std::memcpy(&view, views.data() + at, sizeof view);
    const bool follows = !runs.empty() && view.buffer == runs.back()[0] &&
                         view.offset == runs.back()[1] + runs.back()[2];
    if (view.size != width || (!follows && runs.size() == most)) return {};
    if (!follows) runs.push_back({view.buffer, view.offset, 0});
    runs.back()[2] += width;
  }
  return runs;
}

}  // namespace

void define_columns(nb::module_& module) {
  nb::class_<Held>(module, "Held")
      .def(nb::init<nb::handle, const nb::type_object&, const Array<uintptr_t>&, const Spans&,
                    const Array<bool>&>())
      .def_ro("has_text", &Held::has_text)
      .def_ro("has_nulls", &Held::has_nulls)
      .def_ro("is_unusual", &Held::is_unusual);
  module.def("spans_between", spans_between<uint32_t>, nb::arg().noconvert(), nb::arg(), nb::arg())
      .def("spans_between", spans_between<uint64_t>)
      .def("spans_of_views", spans_of_views)
      .def("runs_of_views", runs_of_views);
}
