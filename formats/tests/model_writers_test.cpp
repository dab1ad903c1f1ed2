#include <gtest/gtest.h>
#include <onnx/onnx_pb.h>

#include <cstring>
#include <pugixml.hpp>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/onnx_model.hpp"
#include "poolcheck/formats/openvino_ir.hpp"
#include "poolcheck/formats/tests/make_case.hpp"

namespace poolcheck {
namespace {

Case case_to_write(const std::string& opset, const std::string& op, const std::string& attributes) {
  return make_case(opset, op, attributes, {2, 3, 4}, {}, ElementType::f16);
}

onnx::ModelProto written_onnx(const Case& question, ModelShapes shapes = ModelShapes::fixed) {
  onnx::ModelProto model;
  EXPECT_TRUE(model.ParseFromString(onnx_model(question, shapes)));
  return model;
}

onnx::AttributeProto written_attribute(const std::string& opset, const std::string& attribute) {
  return written_onnx(case_to_write(opset, "LpPool", attribute)).graph().node(0).attribute(0);
}

/// The text that an XPath expression finds in the case's IR.
std::string in_ir(const Case& question, const std::string& path,
                  ModelShapes shapes = ModelShapes::fixed) {
  pugi::xml_document document;
  EXPECT_TRUE(document.load_string(openvino_ir(question, shapes).xml.c_str()));
  return pugi::xpath_query(path.c_str()).evaluate_string(document);
}

TEST(OnnxModel, HasOneNodeOfTheCasesOpset) {
  const auto model = written_onnx(with_indices(case_to_write("onnx:12", "MaxPool", "")));
  EXPECT_EQ(model.opset_import(0).version(), 12);
  ASSERT_EQ(model.graph().node_size(), 1);
  EXPECT_EQ(model.graph().node(0).op_type(), "MaxPool");
  EXPECT_EQ(model.graph().node(0).attribute_size(), 0);
  EXPECT_EQ(model.graph().node(0).output(1), model.graph().output(1).name());
  EXPECT_EQ(model.graph().output(0).type().tensor_type().elem_type(), onnx::TensorProto::FLOAT16);
  EXPECT_EQ(model.graph().output(1).type().tensor_type().elem_type(), onnx::TensorProto::INT64);
  EXPECT_FALSE(model.graph().output(0).type().tensor_type().shape().dim(2).has_dim_value());
  EXPECT_EQ(written_onnx(case_to_write("onnx:12", "MaxPool", "")).graph().node(0).output_size(), 1);
}

TEST(OnnxModel, HasTheIrVersionThatCameWithItsOpset) {
  for (const auto& [opset, ir] :
       {std::pair(1, 3), {8, 3}, {9, 4}, {14, 7}, {19, 9}, {22, 10}, {27, 13}, {28, 14}}) {
    EXPECT_EQ(
        written_onnx(case_to_write("onnx:" + std::to_string(opset), "MaxPool", "")).ir_version(),
        ir);
  }
}

TEST(OnnxModel, LeavesAllButTheChannelsOpenWhenDynamic) {
  const auto sizes = [](ModelShapes shapes) {
    const auto model = written_onnx(case_to_write("onnx:22", "MaxPool", ""), shapes);
    Shape shape;
    for (const auto& size : model.graph().input(0).type().tensor_type().shape().dim())
      shape.push_back(size.has_dim_value() ? size.dim_value() : -1);
    return shape;
  };
  EXPECT_EQ(sizes(ModelShapes::fixed), (Shape{2, 3, 4}));
  EXPECT_EQ(sizes(ModelShapes::dynamic), (Shape{-1, 3, -1}));
}

TEST(OnnxModel, WritesAttributesAsSpeltRightOrWrong) {
  using Proto = onnx::AttributeProto;
  const Proto strides = written_attribute("onnx:22", R"("strides": [0, -1, 2.0])");
  EXPECT_EQ(strides.type(), Proto::INTS);
  EXPECT_EQ(Shape(strides.ints().begin(), strides.ints().end()), (Shape{0, -1, 2}));
  EXPECT_EQ(written_attribute("onnx:22", R"("pads": [])").type(), Proto::INTS);
  EXPECT_EQ(written_attribute("onnx:22", R"("pads": [0.5])").type(), Proto::FLOATS);
  EXPECT_EQ(written_attribute("onnx:22", R"("pads": ["a"])").strings(0), "a");
  EXPECT_EQ(written_attribute("onnx:22", R"("auto_pad": "same")").s(), "same");
  EXPECT_EQ(written_attribute("onnx:22", R"("a": null, "ceil_mode": true)").i(), 1);
  EXPECT_EQ(written_attribute("onnx:1", R"("p": 3)").f(), 3);
  EXPECT_EQ(written_attribute("onnx:2", R"("p": 3.0)").i(), 3);
  EXPECT_EQ(written_attribute("onnx:2", R"("p": 1.5)").f(), 1.5);
}

TEST(OnnxModel, NamesWhatItCannotHold) {
  EXPECT_EQ(input_error_of([] { written_attribute("onnx:22", R"("pads": [1, "a"])"); }),
            "no ONNX attribute can hold the value of 'pads'");
  EXPECT_EQ(input_error_of([] { onnx_model(case_to_write("torch", "max_pool1d", "")); }),
            "an ONNX model cannot hold a case of torch");
}

TEST(OnnxModel, TypeCodesGoBothWays) {
  for (const ElementType type : kElementTypes)
    EXPECT_EQ(from_onnx_type_code(onnx_type_code(type)), type);
  EXPECT_EQ(from_onnx_type_code(onnx::TensorProto::STRING), std::nullopt);
}

TEST(OpenVinoIr, WritesAttributesAsSpeltAndAddsNone) {
  const Case question = case_to_write(
      "openvino:16", "AvgPool",
      R"("kernel": [0, -1.0, 1.5], "exclude-pad": false, "auto_pad": "<\"&", "strides": null)");
  EXPECT_EQ(in_ir(question, "/net/@version"), "11");
  EXPECT_EQ(in_ir(question, "//layer[@type='AvgPool']/@version"), "opset16");
  EXPECT_EQ(in_ir(question, "count(//layer[@type='AvgPool']/data/@*)"), "3");
  EXPECT_EQ(in_ir(question, "//data/@kernel"), "0,-1,1.5");
  EXPECT_EQ(in_ir(question, "//data/@exclude-pad"), "false");
  EXPECT_EQ(in_ir(question, "//data/@auto_pad"), "<\"&");
  EXPECT_EQ(openvino_ir(question).weights, "");
}

TEST(OpenVinoIr, DescribesTheInput) {
  const Case question = case_to_write("openvino:1", "MaxPool", "");
  EXPECT_EQ(in_ir(question, "//layer[@name='x']/data/@element_type"), "f16");
  EXPECT_EQ(in_ir(question, "//layer[@name='x']//@precision"), "FP16");
  EXPECT_EQ(in_ir(question, "//data/@shape"), "2,3,4");
  EXPECT_EQ(in_ir(question, "//data/@shape", ModelShapes::dynamic), "-1,3,-1");
}

TEST(OpenVinoIr, ListsTheIndicesButConnectsThemOnlyIfAskedFor) {
  const Case question = case_to_write("openvino:8", "MaxPool", R"("index_element_type": "I32")");
  EXPECT_EQ(in_ir(question, "//port[@names='indices']/@precision"), "I32");
  EXPECT_EQ(in_ir(question, "count(//layer[@type='Result'])"), "1");
  EXPECT_EQ(in_ir(with_indices(question),
                  "//edge[@to-layer=//layer[@name='indices/result']/@id]/@from-port"),
            in_ir(question, "//port[@names='indices']/@id"));
  EXPECT_EQ(in_ir(case_to_write("openvino:7", "MaxPool", ""), "count(//port[@names='indices'])"),
            "0");
}

TEST(OpenVinoIr, MakesAnAdaptiveSizeAConstant) {
  const Case question =
      case_to_write("openvino:8", "AdaptiveAvgPool", R"("output_shape": [5, -1])");
  const std::string weights = openvino_ir(question).weights;
  Shape sizes(2);
  ASSERT_EQ(weights.size(), 16U);
  std::memcpy(sizes.data(), weights.data(), weights.size());
  EXPECT_EQ(sizes, (Shape{5, -1}));
  EXPECT_EQ(in_ir(question, "//layer[@type='Const']/data/@size"), "16");
  EXPECT_EQ(in_ir(question, "count(//layer[@name='pool']/input/port)"), "2");
  EXPECT_EQ(in_ir(question, "count(//@output_shape)"), "0");
}

TEST(OpenVinoIr, NamesWhatItCannotHold) {
  for (const std::string attribute : {R"("a=\"1\" b": 1)", R"("kernel": [null])",
                                      R"("auto_pad": "valid\u0000")", R"("output_shape": [1.5])"}) {
    const Case question = case_to_write("openvino:8", "AdaptiveAvgPool", attribute);
    EXPECT_TRUE(
        contains(input_error_of([&] { openvino_ir(question); }), "cannot hold the attribute"));
  }
  EXPECT_EQ(input_error_of([] { openvino_ir(case_to_write("onnx:22", "MaxPool", "")); }),
            "OpenVINO IR cannot hold a case of onnx:22");
}

}  // namespace
}  // namespace poolcheck
