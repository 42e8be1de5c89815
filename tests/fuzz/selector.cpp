#include <array>

#include "fuzz/fuzzer.hpp"
#include "ods/select.hpp"
#include "support/manifests.hpp"

namespace ods::test {

void fuzz(std::string_view input) {
  static const std::string manifest =
      manifest_of({{"source.shop.raw.é"},
                   {"model.a", R"("tags": ["x"], "meta": {"k": [1, true]})", {"source.shop.raw.é"}},
                   {"model.b", "", {"model.a"}, R"("version": 2, "patch_path": "shop://m\\b.yml")"},
                   {"test.t", "", {"model.a", "model.b"}},
                   {"exposure.e", "", {"model.b"}}});
  const std::array words{std::string(input)};
  const Selector selector(words);
  ReadOptions options;
  selector.add_needs(options.needs);
  const Project project = read_whole(manifest, options);
  require(selector.match(project).nodes.size() == project.nodes.size());
  require(Selector(words, words).match(project).nodes == NodeSet(project.nodes.size()));
}

}  // namespace ods::test
