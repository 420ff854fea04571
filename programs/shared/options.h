// Command-line options that several programs share.
#pragma once

#include <CLI/CLI.hpp>

#include "k1batch.h"
#include "programs/shared/program.h"

namespace k1b::client {

// An option that takes one of some words.
template <class T>
void add_choice(CLI::App& app, const std::string& name, T& value,
                const std::vector<std::pair<std::string, T>>& choices, const std::string& help) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) {
    words.push_back(choice.first);
  }
  const auto current = std::find_if(choices.begin(), choices.end(),
                                    [&](const auto& choice) { return choice.second == value; });
  app.add_option_function<std::string>(
         name,
         [&value, map = std::map(choices.begin(), choices.end())](const std::string& word) {
           value = map.at(word);
         },
         help)
      ->check(CLI::IsMember(words))
      ->default_str(current == choices.end() ? "" : current->first);
}

inline void add_machine_options(CLI::App& app, k1b_config& config) {
  app.add_option("--device", config.device, "CUDA's number for the GPU")
      ->check(CLI::Range(0, 1023))
      ->capture_default_str();
  app.add_option("--threads", config.threads, "Host threads; 0 is one for each CPU")
      ->check(CLI::Range(0, K1B_MAX_THREADS))
      ->capture_default_str();
}

inline void add_context_options(CLI::App& app, k1b_config& config) {
  add_choice<k1b_backend>(app, "--backend", config.backend,
                          {{"auto", K1B_BACKEND_AUTO},
                           {"cuda", K1B_BACKEND_CUDA},
                           {"cpu", K1B_BACKEND_CPU},
                           {"reference", K1B_BACKEND_REFERENCE}},
                          "Where the rows are judged; reference is libsecp256k1 alone");
  std::vector<std::pair<std::string, k1b_engine>> engines;
  for (k1b_engine each = 0; k1b_engine_name(each) != nullptr; ++each)
    engines.emplace_back(k1b_engine_name(each), each);
  add_choice(app, "--max-cpu-engine", config.max_cpu_engine, engines,
             "The fastest engine that the CPU may use");
  add_machine_options(app, config);
}

// Returns false if it has printed the help or the version. Throws for a bad command line.
inline bool parse_options(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    write_output(text.str());
    return false;
  } catch (const CLI::ParseError& error) {
    throw std::runtime_error(printable(error.what()) + "\nRun with --help for more information.");
  }
}

}  // namespace k1b::client
