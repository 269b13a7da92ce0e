#include "tests/support/debug_models.h"

#include <fmt/core.h>

namespace kernelscope::testing {
namespace {

constexpr auto floatType = R"(attr { key: "dtype" value { type: DT_FLOAT } })";

/// A function of the loop's counter `i` and value `v`.
std::string textFunction(const std::string& name, const std::string& outputs,
                         const std::vector<std::string>& nodes, const std::string& returns) {
    std::string body;
    for (const std::string& node : nodes) {
        body += "node_def" + node.substr(std::string_view("node").size());
    }
    return fmt::format(R"(function {{ signature {{ name: "{}"
        input_arg {{ name: "i" type: DT_FLOAT }} input_arg {{ name: "v" type: DT_FLOAT }} {} }}
        {} {} }})",
                       name, outputs, body, returns);
}

} // namespace

std::string textNode(const std::string& name, const std::string& op,
                     const std::vector<std::string>& inputs, const std::string& attributes) {
    std::string text = fmt::format(R"(node {{ name: "{}" op: "{}" )", name, op);
    for (const std::string& input : inputs) {
        text += fmt::format(R"(input: "{}" )", input);
    }
    return text + attributes + " }\n";
}

std::string textInput(const std::string& name, const std::vector<int>& shape) {
    std::string sizes;
    for (const int size : shape) {
        sizes += fmt::format("dim {{ size: {} }} ", size);
    }
    return textNode(
        name, "Placeholder", {},
        floatType + fmt::format(R"( attr {{ key: "shape" value {{ shape {{ {} }} }} }})", sizes));
}

std::string textScalar(const std::string& name, double value) {
    const std::string tensor =
        fmt::format("tensor {{ dtype: DT_FLOAT tensor_shape {{}} float_val: {} }}", value);
    return textNode(name, "Const", {},
                    floatType + fmt::format(R"( attr {{ key: "value" value {{ {} }} }})", tensor));
}

std::string logOfZeroModel() {
    return textInput("x", {1, 4}) + textScalar("two", 2) +
           textNode("shifted", "Sub", {"x", "two"}) + textNode("relu", "Relu", {"shifted"}) +
           textNode("log", "Log", {"relu"}) + textNode("y", "Mul", {"log", "two"});
}

std::string sumModel(int count) {
    return textInput("x", {1, 4}) + textNode("sum", "AddN", std::vector<std::string>(count, "x")) +
           textNode("y", "Identity", {"sum"});
}

std::string whileModel() {
    const std::string test =
        textFunction("test", R"(output_arg { name: "go" type: DT_BOOL })",
                     {textScalar("limit", 3), textNode("less", "Less", {"i", "limit:output:0"})},
                     R"(ret { key: "go" value: "less:z:0" })");
    const std::string body = textFunction(
        "body",
        R"(output_arg { name: "j" type: DT_FLOAT } output_arg { name: "w" type: DT_FLOAT })",
        {textScalar("one", 1), textNode("next", "AddV2", {"i", "one:output:0"}),
         textNode("twice", "AddV2", {"v", "v"})},
        R"(ret { key: "j" value: "next:z:0" } ret { key: "w" value: "twice:z:0" })");
    return textInput("x", {1, 4}) + textScalar("zero", 0) +
           textNode("loop", "While", {"zero", "x"},
                    R"(attr { key: "cond" value { func { name: "test" } } }
                       attr { key: "body" value { func { name: "body" } } })") +
           textNode("y", "Neg", {"loop:1"}) + "library { " + test + body + " }";
}

std::string branchModel() {
    return textInput("x", {1, 4}) + textScalar("one", 1) + textScalar("two", 2) +
           textNode("less", "Less", {"one", "two"}) + textNode("switch", "Switch", {"x", "less"}) +
           textNode("skipped", "Neg", {"switch"}) + textNode("taken", "Abs", {"switch:1"}) +
           textNode("merge", "Merge", {"skipped", "taken"}) + textNode("y", "Identity", {"merge"});
}

std::string chainModel(int length) {
    std::string text = textInput("x", {1, 4});
    for (int index = 0; index < length; ++index) {
        text += textNode(fmt::format("n{}", index), "Neg",
                         {index == 0 ? "x" : fmt::format("n{}", index - 1)});
    }
    return text;
}

} // namespace kernelscope::testing
