#include "core/formats/tensorflow/writers.h"

#include "core/formats/json_message.h"
#include "core/formats/tensorflow/graph_writer.h"
#include "core/formats/tensorflow/stored_values.h"
#include "core/support/files.h"
#include "core/support/limits.h"

#include <QIODevice>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QtEndian>
#include <google/protobuf/text_format.h>

namespace kernelscope {
namespace {

void checkFileSize(size_t bytes) {
    require(bytes < size_t{limits::fileBytes}, "the model is past the limit of 2 GiB for a file");
}

proto::GraphDef graphDefOf(const Model& model) {
    require(model.initializer == noGraph,
            "a GraphDef cannot hold this model's initializer; save it for TF.js, as .json");
    proto::GraphDef graph;
    GraphWriter(model, nullptr).write(mainGraph, graph);
    checkFileSize(graph.ByteSizeLong());
    return graph;
}

void describePort(const Port& port, const std::string& name, proto::SignatureDef::Entry& entry) {
    entry.set_key(port.signatureKey.empty() ? port.name : port.signatureKey);
    proto::SignatureDef::TensorInfo& info = *entry.mutable_value();
    info.set_name(name);
    info.set_dtype(port.dtype ? storedDType(*port.dtype) : proto::DT_INVALID);
    storeShape(port.shape, *info.mutable_tensor_shape());
}

void writeSignature(const Model& model, const GraphWriter& writer, proto::SignatureDef& signature) {
    for (const Port& input : model.inputs) {
        // TF.js demands a value for every input of the signature.
        if (!input.hasDefault) {
            describePort(input, writer.signatureName(mainGraph, input.tensor),
                         *signature.add_inputs());
        }
    }
    for (const Port& output : model.outputs) {
        describePort(output, writer.signatureName(mainGraph, output.tensor),
                     *signature.add_outputs());
    }
}

/// Pairs each of the initializer's results with the input that takes it.
void linkResources(const Model& model, const GraphWriter& writer, proto::TfjsModel& file) {
    for (int64_t id = 0; id < std::ssize(model.main().arguments); ++id) {
        const auto describe = [&](GraphId graph, TensorRef tensor, auto& entry) {
            const std::string name = writer.signatureName(graph, tensor);
            describePort({.name = name, .dtype = DType::Resource}, name, entry);
            entry.mutable_value()->set_resource_id(id);
        };
        describe(mainGraph, {model.main().arguments[id]}, *file.mutable_signature()->add_inputs());
        describe(model.initializer, model.graphs[model.initializer].results[id],
                 *file.mutable_initializer_signature()->add_outputs());
    }
}

/// TF.js has only 32-bit numbers.
DType tfjsDType(DType dtype) {
    if (isInteger(dtype)) {
        return DType::Int32;
    }
    return isFloat(dtype) ? DType::Float32 : isComplex(dtype) ? DType::Complex64 : dtype;
}

void writeWeight(const std::string& name, const Tensor& value, QIODevice& shard) {
    if (value.dtype() == DType::String) {
        for (const std::string& text : value.values<std::string>()) {
            const quint32_le length(static_cast<quint32>(text.size()));
            shard.write(reinterpret_cast<const char*>(&length), sizeof length);
            shard.write(text.data(), std::ssize(text));
        }
        return;
    }
    const Tensor stored = value.converted(tfjsDType(value.dtype()));
    require(!isInteger(value.dtype()) || stored.toDoubles() == value.toDoubles(),
            "the constant '{}' does not fit the 32-bit integers of TF.js", name);
    const std::vector<std::byte> bytes = stored.encode();
    shard.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
}

/// Gives the manifest.
QJsonArray writeShard(const GraphWriter::Weights& weights, const std::string& path) {
    if (weights.empty()) {
        return {};
    }
    QJsonArray entries;
    writeFile(path, [&](QIODevice& shard) {
        for (const auto& [name, constant] : weights) {
            writeWeight(name, constant->value(), shard);
            QJsonArray shape;
            for (const qint64 size : constant->spec().shape) {
                shape.append(size);
            }
            const std::string_view dtype = toString(tfjsDType(constant->spec().dtype));
            entries.append(QJsonObject{{"name", QString::fromStdString(name)},
                                       {"shape", shape},
                                       {"dtype", QLatin1String(QByteArrayView(dtype))}});
        }
    });
    return {QJsonObject{{"paths", QJsonArray{QString::fromStdString(fileName(path))}},
                        {"weights", entries}}};
}

} // namespace

std::string binaryGraphDef(const Model& model) {
    return graphDefOf(model).SerializeAsString();
}

std::string textGraphDef(const Model& model) {
    std::string text;
    google::protobuf::TextFormat::PrintToString(graphDefOf(model), &text);
    checkFileSize(text.size());
    return text;
}

void writeTfjsModel(const Model& model, const std::string& path) {
    proto::TfjsModel file;
    file.set_converted_by("Kernelscope");
    GraphWriter::Weights weights;
    GraphWriter writer(model, &weights);
    writer.write(mainGraph, *file.mutable_model_topology());
    writeSignature(model, writer, *file.mutable_signature());
    if (model.initializer != noGraph) {
        writer.write(model.initializer, *file.mutable_model_initializer());
        linkResources(model, writer, file);
    }
    QJsonObject json = toJsonObject(file);
    json["format"] = "graph-model";
    json["weightsManifest"] = writeShard(weights, path.substr(0, path.rfind('.')) + ".bin");
    writeFile(path, QJsonDocument(json).toJson(QJsonDocument::Compact).toStdString());
}

} // namespace kernelscope
