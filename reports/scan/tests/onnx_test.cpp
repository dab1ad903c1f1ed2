#include <sys/stat.h>

#include "poolcheck/generators/draw.hpp"
#include "poolcheck/reports/scan/tests/models.hpp"

namespace poolcheck {
namespace {

using OnnxScan = ScanTest;

const std::string kImportsOwn = "opset_import { domain: 'own' version: 1 }";

std::string function(const std::string& name, const std::string& body) {
  return fmt::format(
      "functions {{ domain: 'own' name: '{}' input: 'a' output: 'b' opset_import {{ version: 17 }} "
      "{} {} }}",
      name, kImportsOwn, body);
}

std::string call(const std::string& name, const std::string& input, const std::string& output,
                 const std::string& rest = "") {
  return node(name, input, output, "domain: 'own' " + rest);
}

std::string convolved_pool(const std::string& weights) {
  return onnx_bytes(input_x("1 3 10 10") +
                    "initializer { name: 'w' data_type: 1 dims: [64, 3, 3, 3] " + weights + "}" +
                    node("Conv", "x w", "c") + node("MaxPool", "c", "y", kHalving));
}

TEST_F(OnnxScan, ListsEachPoolWithItsVersionAttributesAndShapes) {
  const Result result = scan(
      onnx_bytes(input_x("1 3 8 6") + node("MaxPool", "x", "m i", "name: 'first' " + kHalving) +
                 node("MaxPool", "m", "n unread", ints("kernel_shape", "1, 1")) +
                 node("GlobalAveragePool", "n", "g") + node("MaxRoiPool", "x x", "r") +
                 "output { name: 'i' }"));
  EXPECT_EQ(listing(result), "first [1, 3, 8, 6] ok; n [1, 3, 4, 3] ok; g [1, 3, 4, 3] ok");
  EXPECT_EQ(reports::layer_text(result.layers.at(0)),
            "MaxPool-12(kernel_shape=[2, 2], strides=[2, 2]) with indices\n"
            "f32 [1, 3, 8, 6] -> [1, 3, 4, 3]\n");
  EXPECT_FALSE(result.layers.at(1).node.indices);
  EXPECT_TRUE(contains(result.notes.at(0), "1 MaxRoiPool"));
  EXPECT_TRUE(result.passed());
}

TEST_F(OnnxScan, FindsPoolsInTheBodiesOfIfLoopAndScan) {
  const auto pool_to = [](const char* input, const std::string& output) {
    return node("MaxPool", input, output, kHalving) + "output { name: '" + output + "' }";
  };
  const std::string loop_body = typed("input", "turn", "", onnx::TensorProto::INT64) +
                                typed("input", "go", "", onnx::TensorProto::BOOL) +
                                "output { name: 'go' }" + pool_to("chosen", "l");
  EXPECT_EQ(listing(scan(onnx_bytes(
                input_x("1 1 8 8") + typed("input", "c", "", onnx::TensorProto::BOOL) +
                typed("input", "turns", "", onnx::TensorProto::INT64) +
                typed("input", "many", "5 1 2 6 6") +
                node("If", "c", "chosen",
                     subgraph("then_branch", pool_to("x", "t")) +
                         subgraph("else_branch", pool_to("x", "e"))) +
                node("Loop", "turns c", "looped", subgraph("body", loop_body)) +
                node("Scan", "many", "all",
                     one_int("num_scan_inputs", 1) +
                         subgraph("body", "input { name: 'one' }" + pool_to("one", "s")))))),
            "chosen/then_branch/t [1, 1, 8, 8] ok; chosen/else_branch/e [1, 1, 8, 8] ok; "
            "looped/body/l [1, 1, 4, 4] ok; all/body/s [1, 2, 6, 6] ok");
}

TEST_F(OnnxScan, GivesEachCallOfAFunctionItsOwnAttributesAndShapes) {
  const auto refers = [](const char* name, const char* formal) {
    return fmt::format("attribute {{ name: '{}' type: INTS ref_attr_name: '{}' }}", name, formal);
  };
  const Result result = scan(onnx_bytes(
      input_x("1 1 9") + call("Outer", "x", "p", ints("size", "3")) +
          call("Inner", "p", "q", ints("k", "2") + ints("s", "2")) +
          node("GlobalMaxPool", "q", "g"),
      17,
      kImportsOwn +
          function("Outer", node("Relu", "a", "x") + call("Inner", "x", "b", refers("k", "size"))) +
          function("Inner", node("MaxPool", "a", "b",
                                 refers("kernel_shape", "k") + refers("strides", "s"))) +
          function("Idle", node("GlobalMaxPool", "a", "b"))));
  EXPECT_EQ(listing(result),
            "p(Outer)/b(Inner)/b [1, 1, 9] ok; q(Inner)/b [1, 1, 7] ok; g [1, 1, 3] ok");
  EXPECT_TRUE(
      reports::layer_text(result.layers.at(0)).starts_with("MaxPool-12(kernel_shape=[3])\n"));
  EXPECT_TRUE(contains(result.notes.at(0), "Nothing calls the function 'Idle'"));
}

TEST_F(OnnxScan, RefusesRecursionAndGrowthWithoutMeasure) {
  const std::string graph = input_x("1 1 4") + call("F0", "x", "y");
  EXPECT_TRUE(contains(
      error_of(onnx_bytes(
          graph, 17, function("F0", call("F1", "a", "b")) + function("F1", call("F0", "a", "b")))),
      "the function 'F0' calls itself"));
  std::string doubling;
  std::string chain;
  for (int level = 0; level < 70; ++level) {
    const std::string name = "F" + std::to_string(level);
    const std::string next = "F" + std::to_string(level + 1);
    const std::string ballast = "doc_string: '" + std::string(level == 39 ? 100'000 : 0, '.') + "'";
    if (level < 40)
      doubling += function(name, call(next, "a", "t", ballast) + call(next, "t", "b"));
    chain += function(name, call(next, "a", "b"));
  }
  EXPECT_TRUE(contains(error_of(onnx_bytes(graph, 17, doubling + function("F40", ""))),
                       "come to more than 256 MiB"));
  EXPECT_TRUE(contains(error_of(onnx_bytes(graph, 17, chain)), "nested more than 64 deep"));
  std::string nested;
  for (int level = 0; level < 25; ++level)
    nested = node("If", "c", "y", subgraph("then_branch", nested));
  EXPECT_TRUE(contains(error_of(onnx_bytes(nested)), "nested more than 24 deep"));
}

TEST_F(OnnxScan, FollowsShapesThatTheModelComputes) {
  EXPECT_EQ(listing(scan(onnx_bytes(input_x("1 2 4 6") + typed("input", "flat", "48") +
                                    node("Shape", "x", "s") + node("Reshape", "flat s", "r") +
                                    node("MaxPool", "r", "y", kHalving)))),
            "y [1, 2, 4, 6] ok");
}

TEST_F(OnnxScan, FixesOpenSizesByInputOrBySymbol) {
  const std::string model =
      onnx_bytes(input_x("n 3 h -1") + typed("input", "z", "n 1 h 4") +
                 node("MaxPool", "x", "a", kHalving) + node("GlobalMaxPool", "z", "b"));
  EXPECT_EQ(listing(scan(model)), "a [n, 3, h, ?] ok; b [n, 1, h, 4] ok");
  EXPECT_EQ(listing(scan(model, {"x=2x3x8x6"})), "a [2, 3, 8, 6] ok; b [2, 1, 8, 4] ok");
  EXPECT_EQ(listing(scan(model, {"x=[?, 3, ?, 6]", "h=5"})),
            "a [n, 3, 5, 6] ok; b [n, 1, 5, 4] ok");
  EXPECT_TRUE(contains(error_of(model, {"1,3,8,8"}), "the model has 2 inputs"));
  EXPECT_TRUE(contains(error_of(model, {"y=1"}), "unknown input 'y'"));
  EXPECT_TRUE(contains(error_of(model, {"x=1,4,8,8"}),
                       "does not fit the input 'x', which is [n, 3, h, ?]"));
  EXPECT_TRUE(contains(error_of(model, {"x=1,3,8"}), "does not fit"));
  for (const char* text : {"", "x=", "1,,2", "0", "1,2,", "1.5", "99999999999"})
    EXPECT_TRUE(contains(error_of(model, {text}), "--input-shape takes"));
}

TEST_F(OnnxScan, AnInputShapeOverridesShapesLeftFromBeforeTheInputWasOpened) {
  const std::string model =
      onnx_bytes(input_x("1 1 h w") + node("Relu", "x", "r") + typed("value_info", "r", "1 1 8 8") +
                     node("GlobalMaxPool", "r", "a") + call("Custom", "x", "c") +
                     typed("value_info", "c", "1 2 3") + node("GlobalMaxPool", "c", "b"),
                 17, kImportsOwn);
  const Result result = scan(model, {"1,1,5,7"});
  EXPECT_EQ(listing(result), "a [1, 1, 5, 7] ok; b [1, 2, 3] ok");
  EXPECT_TRUE(contains(result.notes.at(0), "1 own.Custom"));
}

TEST_F(OnnxScan, DescribesAPadInEachOfItsSpellings) {
  const auto padded = [&](const std::string& pad, int opset) {
    return last_text(
        scan(onnx_bytes(input_x("1 1 4 4") + pad + node("MaxPool", "p", "y", kHalving), opset)));
  };
  EXPECT_TRUE(contains(
      padded(node("Pad", "x", "p",
                  ints("pads", "0, 0, 1, 2, 0, 0, 3, 4") +
                      "attribute { name: 'value' type: FLOAT f: 2.5 }"),
             10),
      "padding with 2.5 by [0, 0, 1, 2] in front and [0, 0, 3, 4] behind. Unlike the pool's own"));
  EXPECT_TRUE(contains(padded(int_list("n", "1, 2") + int_list("axes", "-1") +
                                  "initializer { name: 'v' data_type: 1 float_data: -inf }" +
                                  node("Pad", "x n v axes", "p"),
                              18),
                       "padding with -inf by [0, 0, 0, 1] in front and [0, 0, 0, 2] behind.\n"));
  EXPECT_TRUE(contains(
      padded(typed("input", "n", "8", onnx::TensorProto::INT64) +
                 node("Pad", "x n", "p", "attribute { name: 'mode' type: STRING s: 'edge' }"),
             13),
      "padding in the mode edge by amounts that are not known"));
  // As torch exports F.pad(x, (1, 2, 3, 4)).
  const std::string chain =
      int_list("given", "1, 2, 3, 4") + int_list("four", "4") + int_list("pairs", "-1, 2") +
      int_list("last", "-1") + int_list("end", "-9223372036854775807") + int_list("axis", "0") +
      node("ConstantOfShape", "four", "zeros",
           "attribute { name: 'value' type: TENSOR t { data_type: 7 dims: 1 int64_data: 0 } }") +
      node("Concat", "given zeros", "a", one_int("axis", 0)) + node("Reshape", "a pairs", "b") +
      node("Slice", "b last end axis last", "c") +
      node("Transpose", "c", "d", ints("perm", "1, 0")) + node("Reshape", "d last", "e") +
      node("Cast", "e", "n", one_int("to", 7)) + node("Pad", "x n", "p");
  EXPECT_TRUE(contains(padded(chain, 13), "f32 [1, 1, 11, 7] -> [1, 1, 5, 3]"));
}

TEST_F(OnnxScan, NeedsNoWeightsAndFollowsNoPath) {
  EXPECT_EQ(listing(scan(convolved_pool("raw_data: '" + std::string(6912, 'w') + "'"))),
            "y [1, 64, 8, 8] ok");
  // Whoever opened it would wait for ever.
  const std::string pipe = folder().path() / "pipe";
  ASSERT_EQ(::mkfifo(pipe.c_str(), 0600), 0);
  for (const std::string& path : {pipe, std::string("pipe"), std::string("absent.data")}) {
    const std::string external =
        "data_location: EXTERNAL external_data { key: 'location' value: '" + path + "' }";
    EXPECT_EQ(listing(scan(convolved_pool(external))), "y [1, 64, 8, 8] ok");
    EXPECT_TRUE(contains(
        last_text(scan(onnx_bytes(input_x("1 1 4 4") +
                                  "initializer { name: 'n' data_type: 7 dims: 8 " + external + "}" +
                                  node("Pad", "x n", "p") + node("MaxPool", "p", "y", kHalving)))),
        "by amounts that are not known"));
  }
  EXPECT_TRUE(contains(input_error_of([&] { scan_model({pipe}); }), "not a regular file"));
}

TEST_F(OnnxScan, GoesOnWhereTheFileContradictsShapeInference) {
  // torch drops the late window, and says so in the file; ONNX's inference keeps it.
  const std::string late = kHalving + ints("pads", "1, 1, 1, 1") + one_int("ceil_mode", 1);
  EXPECT_EQ(listing(scan(onnx_bytes(input_x("1 1 5 5") + node("MaxPool", "x", "a", late) +
                                    typed("value_info", "a", "1 1 3 3") + node("Relu", "a", "r") +
                                    node("GlobalMaxPool", "r", "g")))),
            "a [1, 1, 5, 5] open-rule; g [1, 1, 3, 3] ok");
}

TEST_F(OnnxScan, RefusesEveryTruncation) {
  const std::string model = convolved_pool("");
  for (std::size_t length = 1; length < model.size(); ++length)
    EXPECT_TRUE(contains(error_of(model.substr(0, length)), "truncated")) << length;
}

TEST_F(OnnxScan, NamesTheKindOfAWrongFile) {
  EXPECT_TRUE(contains(error_of(""), "model.xml: the file is empty"));
  EXPECT_TRUE(contains(error_of("version https://git-lfs"), "a Git LFS pointer"));
  EXPECT_TRUE(contains(error_of("PK\x03\x04"), "a zip archive"));
  EXPECT_TRUE(contains(error_of(R"({"opset": "onnx:22"})"), "it is JSON"));
  EXPECT_TRUE(contains(error_of("plain words"), "not an ONNX model or OpenVINO IR"));
  EXPECT_TRUE(contains(error_of("\x08\x07\x0f"), "corrupt, or not an ONNX model: at byte 3"));
  EXPECT_TRUE(
      contains(error_of(onnx_bytes(node("MaxPool", "x", "y"))), "reads 'x', which nothing makes"));
}

TEST_F(OnnxScan, ScansOrRefusesADamagedModel) {
  const std::string model = convolved_pool("");
  RandomBits bits(1);
  int refused = 0;
  for (int trial = 0; trial < 30; ++trial) {
    std::string damaged = model;
    damaged[bits.below(model.size())] = static_cast<char>(bits.next());
    refused += error_of(damaged) == "no error" ? 0 : 1;
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, 30);
}

}  // namespace
}  // namespace poolcheck
