#include <gtest/gtest.h>
#include <onnx/onnx_pb.h>

#include "poolcheck/core/tests/support.hpp"
#include "poolcheck/formats/case_files.hpp"
#include "poolcheck/formats/reshape.hpp"

namespace poolcheck {
namespace {

/// A test folder whose graph is a chain of nodes from one input of [1, 1, 4] to one output.
class BackendTest : public testing::Test {
 protected:
  BackendTest() {
    model_.add_opset_import()->set_version(11);
    model_.mutable_graph()->add_input()->set_name(last_value_);
    write_tensor("input_0.pb", {1, 1, 4}, {1, 2, 3, 4});
    write_tensor("output_0.pb", {1, 1, 3}, {2, 3, 4});
  }

  void add_node(const std::string& op, const std::string& attribute = "",
                const Shape& values = {}) {
    onnx::NodeProto& node = *model_.mutable_graph()->add_node();
    node.set_op_type(op);
    node.add_input(last_value_);
    last_value_ += op;
    node.add_output(last_value_);
    if (attribute.empty()) return;
    node.add_attribute()->set_name(attribute);
    for (const std::int64_t value : values) node.mutable_attribute(0)->add_ints(value);
  }

  void write_tensor(const std::string& name, const Shape& shape,
                    const std::vector<float>& values) const {
    onnx::TensorProto tensor;
    tensor.set_data_type(onnx::TensorProto::FLOAT);
    for (const std::int64_t size : shape) tensor.add_dims(size);
    for (const float value : values) tensor.add_float_data(value);
    folder_.write("test_x/test_data_set_0/" + name, tensor.SerializeAsString());
  }

  StoredCases read() {
    model_.mutable_graph()->add_output()->set_name(last_value_);
    folder_.write("test_x/model.onnx", model_.SerializeAsString());
    return read_cases({folder_.path()});
  }

  const ScratchFolder& folder() const { return folder_; }

 private:
  ScratchFolder folder_;
  onnx::ModelProto model_;
  std::string last_value_ = "x";
};

TEST_F(BackendTest, FoldsShapeOnlyNodesAroundThePool) {
  add_node("Unsqueeze", "axes", {3});
  add_node("MaxPool", "kernel_shape", {2, 1});
  add_node("Squeeze", "axes", {3});
  folder().write("test_x/data.json", R"({"rtol": 0.5})");
  const StoredCases found = read();
  ASSERT_EQ(found.cases.size(), 1U);
  const auto& [question, place, backend] = found.cases.front();
  EXPECT_EQ(question.name, "test_x");
  EXPECT_EQ(question.opset, (Opset{"onnx", 11}));
  EXPECT_EQ(question.attributes, (Attributes{{"kernel_shape", Attribute::list({2, 1})}}));
  EXPECT_EQ(question.input, Tensor(ElementType::f32, {1, 1, 4, 1}, {1, 2, 3, 4}));
  EXPECT_EQ(question.expected, Answer(Outputs{Tensor(ElementType::f32, {1, 1, 3}, {2, 3, 4})}));
  EXPECT_EQ(backend->relative_tolerance, 0.5);
  EXPECT_EQ(backend->absolute_tolerance, 1e-7);
  ASSERT_EQ(backend->reshapes.size(), 1U);
  EXPECT_EQ(backend->reshapes[0]({1, 1, 3, 1}), (Shape{1, 1, 3}));
}

TEST_F(BackendTest, SaysWhyAPoolCannotBeTakenOut) {
  add_node("Relu");
  add_node("MaxPool", "kernel_shape", {2});
  const StoredCases found = read();
  EXPECT_TRUE(found.cases.empty());
  ASSERT_EQ(found.skipped.size(), 1U);
  EXPECT_TRUE(contains(found.skipped[0], "'Relu' node does more than change a shape"));
}

TEST_F(BackendTest, CountsModelsWithoutAPool) {
  add_node("MaxUnpool");
  EXPECT_EQ(read().models_without_pool, 1);
}

TEST_F(BackendTest, NamesABrokenFile) {
  add_node("MaxPool", "kernel_shape", {2});
  write_tensor("input_0.pb", {1, 1, 1LL << 40}, {1});
  EXPECT_TRUE(contains(input_error_of([&] { read(); }), "input_0.pb: a tensor of f32 and shape"));
  for (const char* content : {"", "not a model"}) {
    folder().write("test_x/model.onnx", content);
    EXPECT_TRUE(contains(input_error_of([&] { read_cases({folder().path()}); }),
                         "model.onnx' is not an ONNX model"));
  }
}

TEST(Reshape, FollowsOnnx) {
  EXPECT_EQ(reshaped("Unsqueeze", {-1, 0}, {2, 3}), (Shape{1, 2, 3, 1}));
  EXPECT_EQ(reshaped("Squeeze", {}, {1, 2, 1}), Shape{2});
  EXPECT_EQ(reshaped("Flatten", {}, {2, 3, 4}), (Shape{2, 12}));
  EXPECT_EQ(reshaped("Reshape", {0, -1, 2}, {2, 3, 4}), (Shape{2, 6, 2}));
  EXPECT_EQ(reshaped("Squeeze", {0}, {2, 3}), std::nullopt);
  EXPECT_EQ(reshaped("Unsqueeze", {5}, {2, 3}), std::nullopt);
  EXPECT_EQ(reshaped("Reshape", {5, -1}, {2, 3}), std::nullopt);
}

}  // namespace
}  // namespace poolcheck
