// Work on each row of a column, on several threads. Each function returns the first row for which
// it failed, or the count of the rows.
#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstring>
#include <string_view>
#include <thread>
#include <vector>

#include "work.h"

namespace {

// Starting a thread is worth it for so many bytes, and a row counts as so many more.
constexpr size_t kBytesPerThread = 1 << 20;
constexpr size_t kBytesPerRow = 64;

// Calls convert(row, item), which returns whether it succeeded, for every row.
template <class Convert>
size_t for_each_row(const Spans& spans, size_t threads, Convert convert) {
  const std::span<k1b_bytes> items = items_of(spans);
  std::atomic<size_t> first_failure = items.size();
  const Slice most = {threads << 20, threads << 26};
  in_slices(items.size(), items, most, [&](size_t first, size_t count, size_t bytes) {
    const size_t wanted = std::min((bytes + count * kBytesPerRow) / kBytesPerThread + 1, threads);
    const size_t step = count / (8 * wanted) + 1;
    std::atomic<size_t> next = first;
    const auto work = [&] {
      for (size_t from = 0; (from = next.fetch_add(step)) < first + count;) {
        const size_t to = std::min(from + step, first + count);
        for (size_t row = from; row < to; ++row) {
          __builtin_prefetch(items[std::min(row + 8, to - 1)].data);
          if (convert(row, items[row])) continue;
          for (size_t known = first_failure; row < known; known = first_failure)
            first_failure.compare_exchange_weak(known, row);
        }
      }
    };
    std::vector<std::jthread> helpers;
    try {
      while (helpers.size() + 1 < wanted) helpers.emplace_back(work);
    } catch (const std::exception&) {  // Those that started will do.
    }
    work();
    return true;
  });
  return first_failure;
}

// A row of another width becomes 0xff, which is out of range for every key and signature.
size_t gather(const Spans& spans, size_t threads, const Array<uint8_t>& rows) {
  return for_each_row(spans, threads,
                      [to = rows.data(), width = rows.shape(1)](size_t row, k1b_bytes item) {
                        if (item.size == width) std::memcpy(to + row * width, item.data, width);
                        if (item.size != width) std::memset(to + row * width, 0xff, width);
                        return item.size == width;
                      });
}

// Each row gets a key of up to 65 bytes, and its size.
size_t gather_keys(const Spans& spans, size_t threads, const Array<uint8_t>& rows,
                   const Array<uint32_t>& sizes) {
  return for_each_row(spans, threads, [&](size_t row, k1b_bytes item) {
    sizes.data()[row] = item.size <= 65 ? static_cast<uint32_t>(item.size) : 0;
    std::copy_n(item.data, sizes.data()[row], rows.data() + row * 65);
    return true;
  });
}

size_t from_der(const Spans& spans, size_t threads, bool lax, const Array<uint8_t>& rows) {
  const auto parse = lax ? k1b_signature_from_der_lax : k1b_signature_from_der;
  return for_each_row(spans, threads, [&](size_t row, k1b_bytes item) {
    parse(item.data, item.size, rows.data() + row * 64);
    return true;
  });
}

// Without white space around it, and without 0x or PostgreSQL's \x.
std::string_view digits_of(k1b_bytes item) {
  constexpr std::string_view kSpace = " \t\r\n";
  std::string_view text(reinterpret_cast<const char*>(item.data), item.size);
  text = text.substr(0, text.find_last_not_of(kSpace) + 1);
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  const bool has_prefix =
      text.starts_with("0x") || text.starts_with("0X") || text.starts_with("\\x");
  return text.substr(has_prefix ? 2 : 0);
}

// Row i goes to bytes[starts[i]], with room for half of its text, and its span then points there.
// The rows that are not hex are marked, and left as they were.
size_t from_hex(const Spans& spans, size_t threads, const Array<const uint64_t>& starts,
                const Array<uint8_t>& bytes, const Array<bool>& failed) {
  const auto convert = [&](size_t row, k1b_bytes& item) {
    const std::string_view text = digits_of(item);
    uint8_t* to = bytes.data() + starts.data()[row];
    if (text.size() % 2 != 0) return false;
    for (size_t at = 0; at < text.size(); at += 16) {
      const size_t count = std::min<size_t>(text.size() - at, 16);
      uint64_t word = 0;
      if (std::from_chars(&text[at], &text[at] + count, word, 16).ptr != &text[at] + count)
        return false;
      word = __builtin_bswap64(word << (64 - 4 * count));
      std::memcpy(to + at / 2, &word, count / 2);
    }
    item = {to, text.size() / 2};
    return true;
  };
  return for_each_row(spans, threads, [&](size_t row, k1b_bytes& item) {
    failed.data()[row] = !convert(row, item);
    return !failed.data()[row];
  });
}

// The authorizations of each transaction if `form` is 0, and otherwise the transactions of each
// block.
k1b_status find(k1b_bytes rlp, k1b_form form, std::span<k1b_bytes> items, size_t& count) {
  return form == 0 ? k1b_ethereum_authorizations(rlp, items.data(), items.size(), &count)
                   : k1b_ethereum_split(rlp, form, items.data(), items.size(), &count);
}

// A row that is not of that form has a count of -1.
size_t count_items(const Spans& spans, size_t threads, k1b_form form,
                   const Array<int64_t>& counts) {
  return for_each_row(spans, threads, [&](size_t row, k1b_bytes rlp) {
    size_t count = 0;
    const bool is_good = find(rlp, form, {}, count) != K1B_ERROR_BAD_RLP;
    counts.data()[row] = is_good ? static_cast<int64_t>(count) : -1;
    return is_good;
  });
}

// It fails only for bytes that have changed since they were counted.
size_t find_items(const Spans& spans, size_t threads, k1b_form form,
                  const Array<const int64_t>& offsets, const Spans& found) {
  return for_each_row(spans, threads, [&](size_t row, k1b_bytes rlp) {
    const int64_t* ends = offsets.data() + row;
    const std::span items(items_of(found).data() + ends[0], items_of(found).data() + ends[1]);
    size_t count = 0;
    return items.empty() || (find(rlp, form, items, count) == K1B_OK && count == items.size());
  });
}

}  // namespace

void define_conversions(nb::module_& module) {
  module.def("gather", gather)
      .def("gather_keys", gather_keys)
      .def("from_der", from_der)
      .def("from_hex", from_hex)
      .def("count_items", count_items)
      .def("find_items", find_items);
}
