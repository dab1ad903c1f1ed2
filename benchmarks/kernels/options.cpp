#include "options.hpp"

#include <getopt.h>

#include <algorithm>
#include <array>
#include <functional>
#include <sstream>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"

namespace poolcheck::bench {

const char* const kUsage = R"(Times pooling kernels in turns, after checking their answers.

  --group NAMES       networks, added, held-out, scaling
  --layer PATTERNS    names of layers, in which * stands for any text
  --layout NAMES      planar, channels-last
  --threads COUNTS    by default 1,2
  --contestant NAMES  floor, optimized, libtorch, onednn, onnxruntime
  --isa NAME          optimized's instruction set; AVX2 also limits libtorch and oneDNN
  --plugin FILE       adds a plug-in as a contestant
  --cases FILE        layers of your own instead: cases, whose input may leave out "data"
  --time SECONDS      for each layer, layout and thread count; by default 0.4; 0 only checks
  --json FILE         by default poolcheck-out/kernels.json

Lists have commas between their items, and default to all. "speedup" is the fastest peer's time
over the kernel's, "/floor" is the kernel's over the floor's, and "gain" is over one thread.
Exit status: 1 if optimized or a plug-in is wrong or nothing ran, 2 if the call is wrong.
)";

namespace {

template <class Item, class Parse>
void append_items(std::vector<Item>& list, const std::string& text, Parse parse) {
  std::istringstream items(text + ",");
  for (std::string word; std::getline(items, word, ',');) {
    Item item = parse(word);
    if (std::ranges::count(list, item) == 0) list.push_back(std::move(item));
  }
}

Layout parse_layout(const std::string& text) {
  for (const Layout layout : {Layout::planar, Layout::channels_last}) {
    if (text == name(layout)) return layout;
  }
  throw InputError(unknown_name("layout", text, {"planar", "channels-last"}));
}

int parse_threads(const std::string& text) {
  const int threads = parse_whole<int>(text).value_or(0);
  if (threads < 1 || threads > 1024)
    throw InputError("--threads takes 1 to 1024, not " + in_quotes(text));
  return threads;
}

double parse_seconds(const std::string& text) {
  const double seconds = parse_whole<double>(text).value_or(-1);
  if (seconds >= 0 && seconds <= 3600) return seconds;
  throw InputError("--time takes 0 to 3600 seconds, not " + in_quotes(text));
}

}  // namespace

Options parse_options(int count, char** arguments) {
  const auto with_value = [](const char* name, int key) {
    return option{name, required_argument, nullptr, key};
  };
  const std::array known{with_value("group", 'g'),
                         with_value("layer", 'l'),
                         with_value("layout", 'y'),
                         with_value("threads", 't'),
                         with_value("contestant", 'c'),
                         with_value("isa", 'i'),
                         with_value("plugin", 'p'),
                         with_value("cases", 'f'),
                         with_value("time", 's'),
                         with_value("json", 'j'),
                         option{"help", no_argument, nullptr, 'h'},
                         option{}};
  Options options;
  for (int key = 0; (key = getopt_long(count, arguments, "h", known.data(), nullptr)) != -1;) {
    switch (key) {
      case 'g': append_items(options.groups, optarg, std::identity()); break;
      case 'l': append_items(options.layers, optarg, std::identity()); break;
      case 'c': append_items(options.contestants, optarg, std::identity()); break;
      case 'y': append_items(options.layouts, optarg, parse_layout); break;
      case 't': append_items(options.threads, optarg, parse_threads); break;
      case 'i': options.instruction_set = optarg; break;
      case 'p': options.plugins.emplace_back(optarg); break;
      case 'f': options.case_files.emplace_back(optarg); break;
      case 's': options.seconds = parse_seconds(optarg); break;
      case 'j': options.json = optarg; break;
      case 'h': options.wants_help = true; break;
      default: throw InputError("--help lists the options");
    }
  }
  if (optind < count) throw InputError("unexpected argument " + in_quotes(arguments[optind]));
  if (options.layouts.empty()) options.layouts = {Layout::planar, Layout::channels_last};
  if (options.threads.empty()) options.threads = {1, 2};
  return options;
}

}  // namespace poolcheck::bench
