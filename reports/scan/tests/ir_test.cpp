#include <span>

#include "poolcheck/generators/draw.hpp"
#include "poolcheck/reports/scan/tests/models.hpp"

namespace poolcheck {
namespace {

using IrScan = ScanTest;

constexpr const char* kIrHalving = R"(kernel="2, 2" strides="2,2" pads_begin="0,0" pads_end="0,0")";
constexpr const char* kOpen = "-1 -1 -1 -1";

/// Each layer has one output, the port 9.
class Net {
 public:
  /// `head` is "name Type opset". Gives the layer's id.
  int add(const std::string& head, const std::string& data, const std::vector<int>& inputs,
          const std::string& sizes, const std::string& rest = "", const char* precision = "FP32") {
    const int id = static_cast<int>(layers_.size());
    std::string ports;
    for (std::size_t port = 0; port < inputs.size(); ++port) {
      ports += fmt::format(R"(<port id="{}"/>)", port);
      edges_ += fmt::format(R"(<edge from-layer="{}" from-port="9" to-layer="{}" to-port="{}"/>)",
                            inputs[port], id, port);
    }
    std::string dims;
    for (const std::string& size : words_of(sizes)) dims += "<dim>" + size + "</dim>";
    const std::vector<std::string> words = words_of(head);
    // Last first, as the order in the file means nothing.
    layers_.insert(
        layers_.begin(),
        fmt::format(
            R"(<layer id="{}" name="{}" type="{}" version="opset{}"><data {}/><input>{}</input>)"
            R"(<output><port id="9" precision="{}">{}</port></output>{}</layer>)",
            id, words.at(0), words.at(1), words.at(2), data, ports, precision, dims, rest));
    return id;
  }

  int parameter(const std::string& sizes) { return add("x Parameter 1", "", {}, sizes); }

  int constant(const Shape& values) {
    const std::size_t bytes = std::span(values).size_bytes();
    const std::string data = fmt::format(R"(offset="{}" size="{}")", weights_.size(), bytes);
    weights_.append(reinterpret_cast<const char*>(values.data()), bytes);
    return add("c Const 1", data, {}, std::to_string(values.size()), "", "I64");
  }

  std::string inside(const char* element, const char* attributes = "") const {
    return fmt::format("<{0}{1}><layers>{2}</layers><edges>{3}</edges></{0}>", element, attributes,
                       fmt::join(layers_, ""), edges_);
  }
  std::string xml() const { return inside("net", R"( version="11")"); }
  const std::string& weights() const { return weights_; }

 private:
  std::vector<std::string> layers_;
  std::string edges_;
  std::string weights_;
};

Net one_pool(const std::string& head, const std::string& data) {
  Net net;
  net.add(head, data, {net.parameter("1 3 8 8")}, "1 3 4 4");
  return net;
}

TEST_F(IrScan, ReadsVersionsTenAndEleven) {
  const Net net = one_pool("pool AvgPool 1", kIrHalving + std::string(R"( exclude-pad="True")"));
  for (const std::string& xml :
       {net.xml(), "\xef\xbb\xbf\n" + net.inside("net", R"( version="10")")}) {
    EXPECT_EQ(last_text(scan(xml)),
              "AvgPool-1(exclude-pad=true, kernel=[2, 2], pads_begin=[0, 0], pads_end=[0, 0], "
              "strides=[2, 2])\n"
              "f32 [1, 3, 8, 8] -> [1, 3, 4, 4]\n");
  }
  EXPECT_TRUE(contains(error_of(net.inside("net", R"( version="7")")), "IR version '7'"));
  EXPECT_TRUE(contains(error_of("<html/>"), "not OpenVINO IR"));
}

TEST_F(IrScan, FaultsAnIgnoredAttributeOnlyIfItLooksMeant) {
  const auto status_with = [&](const char* more) {
    return std::string(
        scan(one_pool("p AvgPool 1", kIrHalving + std::string(more)).xml()).layers.at(0).status());
  };
  EXPECT_EQ(status_with(R"( pool-method="avg" dilations="1,1")"), "ok");
  EXPECT_EQ(status_with(R"( exclude_pad="false")"), "invalid");
  EXPECT_EQ(status_with(R"( dilations="2,2")"), "invalid");
}

TEST_F(IrScan, CarriesAnInputShapeThroughCommonLayers) {
  Net net;
  int last = net.add("t Transpose 1", "", {net.parameter("-1 -1 -1 3"), net.constant({0, 3, 1, 2})},
                     "-1 3 -1 -1");
  last = net.add("conv Convolution 1",
                 R"(strides="2,1" dilations="1,2" pads_begin="1,0" pads_end="1,0")",
                 {last, net.add("w Const 1", "", {}, "8 3 3 3")}, "-1 8 -1 -1");
  last = net.add("add Add 1", "", {last, net.add("b Const 1", "", {}, "1 8 1 1")}, kOpen);
  last = net.add("cat Concat 1", R"(axis="-3")", {last, net.add("r ReLU 1", "", {last}, kOpen)},
                 kOpen);
  last =
      net.add("a MaxPool 8", kIrHalving + std::string(R"( rounding_type="ceil")"), {last}, kOpen);
  last = net.add("up Interpolate 11", R"(shape_calculation_mode="scales")",
                 {last, net.constant({2, 3}), net.constant({2, 3})}, kOpen);
  last = net.add("re Reshape 1", R"(special_zero="true")", {last, net.constant({0, 4, -1, 18})},
                 kOpen);
  last = net.add("b MaxPool 8", kIrHalving, {last}, kOpen);
  net.add("c MaxPool 8", kIrHalving, {net.add("odd Roll 7", "", {last}, kOpen)}, kOpen);
  folder().write("model.bin", net.weights());

  EXPECT_TRUE(listing(scan(net.xml())).starts_with("a [?, 16, ?, ?] ok"));
  const Result fixed = scan(net.xml(), {"x=2,21,15,3"});
  EXPECT_EQ(listing(fixed), "a [2, 16, 11, 11] ok; b [2, 4, 48, 18] ok; c [?, ?, ?, ?] ok");
  EXPECT_TRUE(contains(fixed.notes.at(0), "could not be followed through Roll."));
}

TEST_F(IrScan, FindsPoolsInTheBodiesOfIfLoopAndTensorIterator) {
  Net body;
  body.add("out Result 1", "",
           {body.add("p MaxPool 1", kIrHalving, {body.parameter("1 -1 -1 -1")}, kOpen)}, "");
  const auto map = [](const char* element, const char* more = "") {
    return fmt::format(R"(<{0}><input external_port_id="0" internal_layer_id="0" {1}/></{0}>)",
                       element, more);
  };
  Net net;
  int last = net.add("if If 8", "", {net.parameter("1 2 -1 -1")}, kOpen,
                     map("then_port_map") + map("else_port_map") + body.inside("then_body") +
                         body.inside("else_body"));
  last = net.add("copy Concat 1", R"(axis="0")", {last, last}, kOpen);
  last = net.add("each TensorIterator 1", "", {last}, "1 2 4 3",
                 map("port_map", R"(axis="0")") + body.inside("body"));
  net.add("loop Loop 5", "", {last}, kOpen,
          map("port_map") + R"(<back_edges><edge from-layer="2" to-layer="0"/></back_edges>)" +
              body.inside("body"));
  EXPECT_EQ(listing(scan(net.xml(), {"1,2,8,6"})),
            "if/then_body/p [1, 2, 8, 6] ok; if/else_body/p [1, 2, 8, 6] ok; "
            "each/body/p [1, 2, 4, 3] ok; loop/body/p [1, ?, ?, ?] ok");

  for (int level = 0; level < 25; ++level) {
    Net outer;
    outer.add("loop Loop 5", "", {}, "", body.inside("body"));
    body = outer;
  }
  EXPECT_TRUE(contains(error_of(body.xml()), "nested more than 24 deep"));
}

TEST_F(IrScan, SaysWhatOnlyTheMissingWeightsHold) {
  Net net;
  const int pad =
      net.add("pad Pad 12", R"(pad_mode="constant")",
              {net.parameter("1 1 4 4"), net.constant({0, 0, 1, 0}), net.constant({0, 0, 2, 3})},
              "1 1 7 7");
  const int stated =
      net.add("stated AdaptiveAvgPool 8", "", {pad, net.constant({3, 2})}, "1 1 3 2");
  net.add("open AdaptiveAvgPool 8", "", {stated, net.constant({2, 1})}, kOpen);

  const Result without = scan(net.xml());
  EXPECT_TRUE(contains(reports::layer_text(without.layers.at(0)), "output_shape=[3, 2]"));
  EXPECT_TRUE(contains(reports::layer_text(without.layers.at(0)), "amounts that are not known"));
  EXPECT_TRUE(
      contains(last_text(without), "unchecked: Not checked, as its output_shape is in the .bin"));
  folder().write("model.bin", net.weights().substr(0, net.weights().size() - 1));
  EXPECT_EQ(last_text(scan(net.xml())), last_text(without));

  folder().write("model.bin", net.weights());
  const Result with = scan(net.xml());
  EXPECT_TRUE(contains(reports::layer_text(with.layers.at(0)),
                       "with 0 by [0, 0, 1, 0] in front and [0, 0, 2, 3] behind"));
  EXPECT_EQ(last_text(with),
            "AdaptiveAvgPool-8(output_shape=[2, 1])\nf32 [1, 1, 3, 2] -> [1, 1, 2, 1]\n");
}

TEST_F(IrScan, NamesTheDamage) {
  const std::string xml = one_pool("p MaxPool 1", kIrHalving).xml();
  for (std::size_t length = 1; length < xml.size(); ++length)
    EXPECT_TRUE(contains(error_of(xml.substr(0, length)), "truncated")) << length;
  const auto error_with = [&](const std::string& right, const std::string& wrong) {
    return error_of(std::string(xml).replace(xml.find(right), right.size(), wrong));
  };
  EXPECT_TRUE(contains(error_with(R"(from-layer="0")", R"(from-layer="1")"), "form a cycle"));
  EXPECT_TRUE(contains(error_with(R"(from-layer="0")", R"(from-layer="5")"), "which is no output"));
  EXPECT_TRUE(
      contains(error_with(R"(to-port="0")", R"(to-port="1")"), "no edge leads to port 0 of 'p'"));
  EXPECT_TRUE(
      contains(error_with(R"(layer id="1")", R"(layer id="0")"), "two layers have the id 0"));
  EXPECT_TRUE(contains(error_with("<dim>8", "<dim>eight"), "is 'eight'"));

  RandomBits bits(1);
  int refused = 0;
  for (int trial = 0; trial < 500; ++trial) {
    std::string damaged = xml;
    damaged[bits.below(xml.size())] = "0179-,x"[bits.below(7)];
    refused += error_of(damaged) == "no error" ? 0 : 1;
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, 500);
}

}  // namespace
}  // namespace poolcheck
