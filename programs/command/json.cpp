#include "programs/command/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "programs/command/file_error.h"

namespace k1b::cli {
namespace {

using nlohmann::json;

constexpr size_t kMaxDepth = 32;
constexpr size_t kMaxValues = 500'000;

// A first pass, which builds nothing.
class Survey final : public nlohmann::json_sax<json> {
 public:
  bool null() override { return count(); }
  bool boolean(bool /*value*/) override { return count(); }
  bool number_integer(number_integer_t /*value*/) override { return count(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return count(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return count(); }
  bool string(string_t& /*value*/) override { return count(); }
  bool binary(binary_t& /*value*/) override { return count(); }
  bool start_object(size_t /*size*/) override { return descend(); }
  bool start_array(size_t /*size*/) override { return descend(); }
  bool end_object() override { return ascend(); }
  bool end_array() override { return ascend(); }

  bool key(string_t& name) override {
    if (names_.back().insert(name).second) return true;
    throw FileError(fmt::format("an object has the name {} twice", cli::quoted(name)));
  }

  // The second pass reports it.
  bool parse_error(size_t /*place*/, const std::string& /*token*/,
                   const nlohmann::detail::exception& /*error*/) override {
    return false;
  }

 private:
  bool count() {
    if (++values_ <= kMaxValues) return true;
    throw FileError(fmt::format("the JSON has more than the limit of {} values", kMaxValues));
  }

  bool descend() {
    names_.emplace_back();
    if (names_.size() <= kMaxDepth) return count();
    throw FileError(fmt::format("the JSON is nested deeper than the limit of {}", kMaxDepth));
  }

  bool ascend() {
    names_.pop_back();
    return true;
  }

  size_t values_ = 0;
  std::vector<std::set<std::string>> names_;  // Of each open object or array.
};

}  // namespace

json parse_json(std::string_view text) {
  // The parser would take it for the end.
  if (const size_t nul = text.find('\0'); nul != std::string_view::npos) {
    throw FileError(1 + static_cast<size_t>(std::count(text.begin(), text.begin() + nul, '\n')),
                    "the JSON has a NUL byte");
  }
  Survey survey;
  json::sax_parse(text, &survey);
  return json::parse(text);
}

}  // namespace k1b::cli
