// Checks a block's scripts as a node would, by docs/bitcoin.md. Its inputs are all multisigs.
#include <iostream>
#include <k1batch.hpp>
#include <string>

namespace {

// In hex.
struct Input {
  std::string digest;
  std::vector<std::string> signatures;
  std::vector<std::string> keys;
};

std::vector<Input> make_block() {
  return {
      {"709b55bd3da0f5a838125bd0ee20c5bfdd7caba173912d4281cae816b79a201b",
       {"3045022100823adceff1aba97bfdfb5c0795bbc22e5b8b53e9802d18c9ef57befff74709"
        "54022055cc618ebab989172e87438dd8a73b89ed89353ebc60e1489f77783f33cf708d"},
       {"02f9cb7c47cefb7d35f02f8dc44d4c660629dcf1eadbb662113e3035697062bfef"}},
      // 2 of 3, signed by the first and the third key. Trying the second is a miss.
      {"27ca64c092a959c7edc525ed45e845b1de6a7590d173fd2fad9133c8a779a1e3",
       {"304402206a6d05db751be6a36e21532c865de151eae5da294d7f6dd967007e8e1035f3cd"
        "02207beea2c6827008ba586ede680ce1d4f055c1d19f6cc5287eb395e441f25f6a7b",
        "304402207372fa30d1941d97b64370b6f78ed1a811e416fab9e4f07e0e3c8f6fc9326259"
        "02204eb844b1e1be3f37a4521ef23496751d727cf23a7aa25e34e6795023a6d6044a"},
       {"0258686caab00866db8f9e41e16da7cbaedfe0ead7881974b1b1741ed925022927",
        "024b6397bdadd0b6432cd6ac5bc623ba8a108bc70fc6b414ad4109d0091f0e0d0a",
        "038bf2a96ebca4656a0e4f260d9930de4508447c981685b553bec8e62b45c53c7f"}},
  };
}

std::vector<uint8_t> unhex(const std::string& hex) {
  std::vector<uint8_t> bytes(hex.size() / 2);
  for (size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<uint8_t>(std::stoi(hex.substr(2 * i, 2), nullptr, 16));
  return bytes;
}

// Stands for the node's own checker, which here is libsecp256k1 behind the reference backend.
bool own_check(k1batch::ByteSpan digest, k1batch::ByteSpan der, k1batch::ByteSpan key) {
  static const k1batch::Context reference(k1batch::config_for(K1B_BACKEND_REFERENCE));
  const k1batch::Batch batch(reference);
  const size_t row =
      batch.add_ecdsa(digest, k1batch::signature_from_der_lax(der), key, K1B_HIGH_S_ACCEPT);
  batch.submit();
  batch.wait();
  return batch.is_valid(row);
}

// Stands for the interpreter. Only the two marked lines know of guesses.
bool run_script(const Input& input, const k1batch::Guess& guess = {}) {
  const auto multisig = guess.multisig(input.signatures.size(), input.keys.size());  // One.
  size_t matched = 0;
  for (size_t tried = 0; matched < input.signatures.size(); ++tried) {
    if (input.signatures.size() - matched > input.keys.size() - tried) return false;
    const auto digest = unhex(input.digest);
    const auto der = unhex(input.signatures[matched]);
    const auto key = unhex(input.keys[tried]);
    if (guess ? guess.ecdsa(digest, der, key) : own_check(digest, der, key)) ++matched;  // Two.
  }
  return true;
}

bool is_valid(const k1batch::Context& context, std::vector<Input> inputs) {
  k1batch::Block<Input> block(context);
  for (Input& input : inputs) {  // A node does this on all its script threads.
    const auto on_guess = [&](const k1batch::Guess& guess) { return run_script(input, guess); };
    if (!block.defer(input, 0, on_guess) && !run_script(input)) return false;
  }
  bool valid = true;
  for (const Input& input : block.settle()) valid = valid && run_script(input);
  return valid;
}

}  // namespace

int main() try {
  const k1batch::Context context;
  std::vector<Input> forged = make_block();
  std::swap(forged[1].signatures[0], forged[1].signatures[1]);
  std::cout << "the block is " << (is_valid(context, make_block()) ? "valid" : "invalid") << '\n';
  std::cout << "the forgery is " << (is_valid(context, forged) ? "valid" : "invalid") << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
