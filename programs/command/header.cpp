#include "programs/command/header.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "programs/command/csv.h"

namespace k1b::cli {
namespace {

using Names = std::vector<std::string_view>;

constexpr size_t kMaxLinesAboveHeader = 100;

Names inputs_of(Check kind) {
  switch (kind) {
    case Check::kEcdsa:
      return {"pubkey", "digest", "signature"};
    case Check::kRecover:
      return {"digest", "signature", "recovery_id"};
    case Check::kSchnorr:
      return {"pubkey", "message", "signature"};
    default:
      return {"internal_key", "tweak", "output_key", "parity"};
  }
}

std::string standard_name(std::string name) {
  for (char& c : name) {
    c = c == ' ' || c == '-' ? '_' : static_cast<char>(std::tolower(static_cast<uint8_t>(c)));
  }
  name.erase(0, name.find_first_not_of("#_"));
  name.erase(name.find_last_not_of('_') + 1);
  // BIP-340's published file has these two.
  if (name == "public_key") return "pubkey";
  if (name == "verification_result") return "valid";
  return name;
}

// The header that these fields are, if any.
std::optional<Header> as_header(const std::vector<std::string>& fields, char delimiter,
                                bool with_answers, size_t line) {
  std::vector<std::string> names(fields.size());
  std::transform(fields.begin(), fields.end(), names.begin(), standard_name);
  const auto count = [&](std::string_view name) {
    return std::count(names.begin(), names.end(), name);
  };

  std::optional<Header> header;
  for (const Check kind : kChecks) {
    const Names inputs = inputs_of(kind);
    if (!std::all_of(inputs.begin(), inputs.end(), count)) continue;
    if (header) {
      throw FileError(
          line,
          fmt::format("the header fits both {} ({}) and {} ({}): rename a column that is not meant",
                      name_of(header->kind), fmt::join(inputs_of(header->kind), ","), name_of(kind),
                      fmt::join(inputs, ",")));
    }
    header = Header{kind, delimiter, fields};
  }
  if (!header) return {};

  Names used = inputs_of(header->kind);
  if (with_answers) used.emplace_back(header->kind == Check::kRecover ? "address" : "valid");
  for (const std::string_view name : used) {
    if (count(name) == 0)
      throw FileError(line,
                      fmt::format("there is no \"{}\" column of answers to compare with", name));
    if (count(name) > 1) throw FileError(line, fmt::format("two columns are named \"{}\"", name));
    header->columns[name] =
        static_cast<size_t>(std::find(names.begin(), names.end(), name) - names.begin());
  }
  return header;
}

}  // namespace

Header find_header(Lines& lines, bool with_answers) {
  std::string_view line;
  while (lines.number() <= kMaxLinesAboveHeader && lines.next(line)) {
    for (const char delimiter : {',', ';', '\t', '|'}) {
      std::vector<std::string> fields;
      if (CsvParser(delimiter).parse(line, fields) != CsvParser::Outcome::kRecord) continue;
      if (auto header = as_header(fields, delimiter, with_answers, lines.number())) return *header;
    }
  }
  std::string expected;
  for (const Check kind : kChecks) {
    expected += fmt::format("\n  {}: {}", name_of(kind), fmt::join(inputs_of(kind), ","));
  }
  throw FileError(
      1, fmt::format("no header here or in the next {} lines. It needs the columns of one kind:{}",
                     kMaxLinesAboveHeader, expected));
}

}  // namespace k1b::cli
