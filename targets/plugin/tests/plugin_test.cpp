#include <gtest/gtest.h>
#include <poolcheck_plugin.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <filesystem>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/targets/plugin/c_kernel.hpp"
#include "poolcheck/targets/plugin/c_views.hpp"
#include "poolcheck/targets/registry.hpp"

// The loading of real plug-ins, and the C interface.
namespace poolcheck {
namespace {

const std::string kPlugins = built("lib/plugins");

TEST(Plugin, ABareNameIsInTheCurrentFolder) {
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(kPlugins);
  EXPECT_EQ(start_targets({"plugin:plan_example.so"})[0]->version(), "1.0");
  EXPECT_TRUE(contains(input_error_of([] { start_targets({"plugin:libm.so.6"}); }),
                       "plugins/libm.so.6: No such file"));
  std::filesystem::current_path(before);
}

TEST(Plugin, AFileThatIsNoPluginIsRefused) {
  const auto error_of = [](const std::string& path) {
    return input_error_of([&] { start_targets({"plugin:" + path}); });
  };
  const ScratchFolder folder;
  EXPECT_TRUE(contains(error_of(folder.path()), "is not a file"));
  EXPECT_TRUE(contains(error_of(folder.write("a.c", "int a;")), "not load as a shared library"));
  EXPECT_TRUE(contains(error_of(kPlugins + "/no_entry.so"), "not export poolcheck_plugin_entry"));
}

TEST(Plugin, AnEntryThatCannotServeIsRefused) {
  const auto error_of = [](decltype(&poolcheck_plugin_entry) entry) {
    return input_error_of([&] { load_kernel(plugin_kernel(entry)); });
  };
  EXPECT_TRUE(contains(error_of([](std::uint32_t, poolcheck_plugin*) { return 2U; }),
                       "ABI version 2, and this poolcheck has version 1"));
  EXPECT_TRUE(contains(error_of([](std::uint32_t, poolcheck_plugin*) { return 1U; }),
                       "neither run_plan nor run_case"));
  EXPECT_EQ(error_of([](std::uint32_t, poolcheck_plugin* plugin) {
              plugin->error = "no device";
              return 1U;
            }),
            "no device");
  EXPECT_TRUE(contains(error_of([](std::uint32_t, poolcheck_plugin* plugin) {
                         poolcheck_add_plan_path(plugin, "neon", nullptr, nullptr);
                         return 1U;
                       }),
                       "'neon' has no function"));
}

const std::string kSpeltCase =
    R"({"opset": "onnx:19", "op": "MaxPool", "input": {"dtype": "u8", "shape": [1], "data": [1]},
        "attributes": {"list": [2, 3.0], "flag": true, "real": "inf", "text": "SAME", "none": null,
                       "empty": [], "mixed": [1, "a"], "gaps": [null, 5], "part": [null, 0.5]}})";

TEST(Plugin, NamedPathsGetTheirContexts) {
  const auto entry = [](std::uint32_t, poolcheck_plugin* plugin) {
    static std::array<std::string, 2> names{"first", "second"};
    const auto refuse = [](const poolcheck_case*, const poolcheck_call* call) {
      return poolcheck_invalid(call, static_cast<const char*>(call->context));
    };
    for (std::string& name : names)
      poolcheck_add_case_path(plugin, name.c_str(), refuse, name.data());
    return 1U;
  };
  const std::vector<Reply> expected{{{"first planar"}, Invalid{"first"}},
                                    {{"second planar"}, Invalid{"second"}}};
  EXPECT_EQ(load_kernel(plugin_kernel(+entry))->run(parse_case(kSpeltCase)), expected);
}

TEST(Plugin, LookUpsAreTypedAndKeepTheDefault) {
  const Case spelt = parse_case(kSpeltCase);
  const plugin::CaseView view(spelt, Layout::planar);
  const poolcheck_case* question = view.get();
  EXPECT_STREQ(question->opset, "onnx");
  EXPECT_EQ(question->opset_version, 19);
  EXPECT_EQ(question->dtype, POOLCHECK_U8);

  std::int64_t integer = 7;
  EXPECT_EQ(poolcheck_get_int(question, "none", &integer), POOLCHECK_ABSENT);
  for (const char* name : {"list", "text", "real", "empty"})
    EXPECT_EQ(poolcheck_get_int(question, name, &integer), POOLCHECK_WRONG_TYPE);
  EXPECT_EQ(integer, 7);
  EXPECT_EQ(poolcheck_get_int(question, "flag", &integer), POOLCHECK_FOUND);
  EXPECT_EQ(integer, 1);

  std::array<std::int64_t, 2> list{};
  EXPECT_EQ(poolcheck_get_ints(question, "list", 1, list.data()), POOLCHECK_WRONG_TYPE);
  EXPECT_EQ(poolcheck_get_ints(question, "mixed", 2, list.data()), POOLCHECK_WRONG_TYPE);
  EXPECT_EQ(poolcheck_get_ints(question, "empty", 0, list.data()), POOLCHECK_FOUND);
  EXPECT_EQ(poolcheck_get_ints(question, "list", 2, list.data()), POOLCHECK_FOUND);
  EXPECT_EQ(list, (std::array<std::int64_t, 2>{2, 3}));
  EXPECT_EQ(poolcheck_get_ints(question, "gaps", 2, list.data()), POOLCHECK_WRONG_TYPE);
  for (const char* name : {"mixed", "part", "real"})
    EXPECT_EQ(poolcheck_get_ints_or_nulls(question, name, 2, list.data()), POOLCHECK_WRONG_TYPE);
  EXPECT_EQ(poolcheck_get_ints_or_nulls(question, "gaps", 2, list.data()), POOLCHECK_FOUND);
  EXPECT_EQ(list, (std::array<std::int64_t, 2>{2, 5}));

  double real = 0;
  const char* text = nullptr;
  EXPECT_EQ(poolcheck_get_real(question, "real", &real), POOLCHECK_FOUND);
  EXPECT_EQ(real, HUGE_VAL);
  EXPECT_EQ(poolcheck_get_string(question, "text", &text), POOLCHECK_FOUND);
  EXPECT_STREQ(text, "SAME");
}

// Built plug-ins hold these offsets. A new member goes at the end.
TEST(Plugin, TheLayoutOfAbiVersionOneStands) {
  EXPECT_EQ(sizeof(poolcheck_axis), 64);
  EXPECT_EQ(offsetof(poolcheck_call, give_reason), 64);
  EXPECT_EQ(offsetof(poolcheck_plan, index_axis_steps), 104);
  EXPECT_EQ(offsetof(poolcheck_attribute, is_list), 48);
  EXPECT_EQ(offsetof(poolcheck_case, attributes), 64);
  EXPECT_EQ(offsetof(poolcheck_plugin, add_case_path), 80);
}

}  // namespace
}  // namespace poolcheck
