#include "core/formats/json_message.h"

#include "core/support/error.h"
#include "core/support/limits.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <google/protobuf/message.h>
#include <google/protobuf/util/json_util.h>
#include <simdjson.h>

#include <charconv>
#include <cmath>

namespace kernelscope {
namespace {

using Field = google::protobuf::FieldDescriptor;
using Json = simdjson::dom::element;
using google::protobuf::Message;
using google::protobuf::Reflection;

/// A value of the wrong kind. Its place grows as the stack unwinds.
struct Mismatch {
    std::string expected;
    std::string place;
};

template <typename T>
T expect(Json json, const char* expected) {
    T value{};
    if (json.get(value) != simdjson::SUCCESS) {
        throw Mismatch{expected};
    }
    return value;
}

/// Integers past 2⁵³, NaN and the infinities are written as strings, and often all others too.
template <typename T>
T numberOf(Json json) {
    T value{};
    if (std::string_view text; json.get(text) == simdjson::SUCCESS) {
        const auto [stop, fault] = std::from_chars(text.begin(), text.end(), value);
        if (fault == std::errc() && stop == text.end()) {
            return value;
        }
    } else if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(expect<double>(json, "a number"));
    } else if (int64_t whole = 0; json.get(whole) == simdjson::SUCCESS) {
        if (std::in_range<T>(whole)) {
            return static_cast<T>(whole);
        }
    } else if (double real = 0; json.get(real) == simdjson::SUCCESS) {
        if (real == std::trunc(real) && std::abs(real) < 0x1p53 &&
            std::in_range<T>(static_cast<int64_t>(real))) {
            return static_cast<T>(real);
        }
    }
    throw Mismatch{std::is_floating_point_v<T> ? "a number" : "an integer in range"};
}

std::string bytesOf(Json json) {
    if (simdjson::dom::array list; json.get(list) == simdjson::SUCCESS) {
        std::string bytes;
        for (const Json byte : list) {
            bytes += static_cast<char>(numberOf<uint8_t>(byte));
        }
        return bytes;
    }
    const auto text = expect<std::string_view>(json, "base64 text");
    const auto decoded = QByteArray::fromBase64Encoding(QByteArray(text.data(), std::ssize(text)),
                                                        QByteArray::AbortOnBase64DecodingErrors);
    if (!decoded) {
        throw Mismatch{"base64 text"};
    }
    return decoded.decoded.toStdString();
}

/// A name from a later version gives -1, which the message's reader can report.
int enumOf(Json json, const Field& field) {
    std::string_view name;
    if (json.get(name) != simdjson::SUCCESS) {
        return numberOf<int32_t>(json);
    }
    const auto* value = field.enum_type()->FindValueByName(std::string(name));
    return value != nullptr ? value->number() : -1;
}

const Field* findField(const google::protobuf::Descriptor& type, std::string_view key) {
    for (int index = 0; index < type.field_count(); ++index) {
        const Field* field = type.field(index);
        if (field->json_name() == key || field->name() == key) {
            return field;
        }
    }
    return nullptr;
}

// These call each other no deeper than the schema goes, and it has no recursive message.
void readMessage(Json json, Message& message);

/// Sets a single field, or adds to a repeated one.
void readValue(Json json, Message& message, const Reflection& reflection, const Field& field) {
    const auto store = [&](auto set, auto add, auto value) {
        (reflection.*(field.is_repeated() ? add : set))(&message, &field, std::move(value));
    };
    switch (field.cpp_type()) {
    case Field::CPPTYPE_INT32:
        return store(&Reflection::SetInt32, &Reflection::AddInt32, numberOf<int32_t>(json));
    case Field::CPPTYPE_INT64:
        return store(&Reflection::SetInt64, &Reflection::AddInt64, numberOf<int64_t>(json));
    case Field::CPPTYPE_UINT32:
        return store(&Reflection::SetUInt32, &Reflection::AddUInt32, numberOf<uint32_t>(json));
    case Field::CPPTYPE_UINT64:
        return store(&Reflection::SetUInt64, &Reflection::AddUInt64, numberOf<uint64_t>(json));
    case Field::CPPTYPE_FLOAT:
        return store(&Reflection::SetFloat, &Reflection::AddFloat, numberOf<float>(json));
    case Field::CPPTYPE_DOUBLE:
        return store(&Reflection::SetDouble, &Reflection::AddDouble, numberOf<double>(json));
    case Field::CPPTYPE_BOOL:
        return store(&Reflection::SetBool, &Reflection::AddBool,
                     expect<bool>(json, "true or false"));
    case Field::CPPTYPE_ENUM:
        return store(&Reflection::SetEnumValue, &Reflection::AddEnumValue, enumOf(json, field));
    case Field::CPPTYPE_STRING:
        return store(&Reflection::SetString, &Reflection::AddString,
                     field.type() == Field::TYPE_BYTES
                         ? bytesOf(json)
                         : std::string(expect<std::string_view>(json, "a string")));
    case Field::CPPTYPE_MESSAGE:
        return readMessage(json, field.is_repeated()
                                     ? *reflection.AddMessage(&message, &field)
                                     : *reflection.MutableMessage(&message, &field));
    }
}

void readList(Json json, Message& message, const Reflection& reflection, const Field& field) {
    const auto list = expect<simdjson::dom::array>(json, "a list");
    require(field.message_type() == nullptr || list.size() <= size_t{limits::nodes},
            "the graph is past the limit of {} nodes", limits::nodes);
    size_t index = 0;
    try {
        for (const Json element : list) {
            readValue(element, message, reflection, field);
            ++index;
        }
    } catch (Mismatch& mismatch) {
        mismatch.place.insert(0, fmt::format("[{}]", index));
        throw;
    }
}

/// Calls `read(key, value)` for each member that is not null.
template <typename Read>
void forEachMember(Json json, Read read) {
    for (const auto [key, value] : expect<simdjson::dom::object>(json, "an object")) {
        try {
            if (!value.is_null()) {
                read(key, value);
            }
        } catch (Mismatch& mismatch) {
            mismatch.place.insert(0, fmt::format(".{}", key));
            throw;
        }
    }
}

bool isMap(const Field& field) {
    const auto* entry = field.message_type();
    return entry != nullptr && entry->field_count() == 2 && entry->field(0)->name() == "key";
}

void readMap(Json json, Message& message, const Reflection& reflection, const Field& field) {
    forEachMember(json, [&](std::string_view key, Json value) {
        Message& entry = *reflection.AddMessage(&message, &field);
        const Reflection& ofEntry = *entry.GetReflection();
        ofEntry.SetString(&entry, field.message_type()->field(0), std::string(key));
        readValue(value, entry, ofEntry, *field.message_type()->field(1));
    });
}

void readMessage(Json json, Message& message) {
    const auto& type = *message.GetDescriptor();
    const Reflection& reflection = *message.GetReflection();
    forEachMember(json, [&](std::string_view key, Json value) {
        const Field* field = findField(type, key);
        if (field == nullptr) {
            return;
        }
        if (!field->is_repeated()) {
            readValue(value, message, reflection, *field);
        } else if (value.is_object() && isMap(*field)) {
            readMap(value, message, reflection, *field);
        } else {
            readList(value, message, reflection, *field);
        }
    });
}

[[noreturn]] void refuseSyntax(std::string_view text, simdjson::error_code fault) {
    if (fault == simdjson::MEMALLOC) {
        throw std::bad_alloc();
    }
    require(fault != simdjson::DEPTH_ERROR, "the JSON is nested past the limit of {} levels",
            limits::nesting);

    // simdjson does not say where it failed. Qt does, though too slowly for a huge file.
    constexpr size_t largestLocated = size_t{64} << 20;
    QJsonParseError error{};
    if (text.size() <= largestLocated) {
        QJsonDocument::fromJson(QByteArray::fromRawData(text.data(), std::ssize(text)), &error);
    }
    require(error.error != QJsonParseError::NoError, "the JSON is malformed or cut short: {}",
            simdjson::error_message(fault));
    require(error.offset < std::ssize(text) || error.error == QJsonParseError::MissingObject,
            "the JSON is cut short after {} bytes; save or download it again", text.size());
    const std::string_view before = text.substr(0, error.offset);
    refuse("the JSON is malformed at line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
           before.size() - (before.rfind('\n') + 1),
           error.error == QJsonParseError::MissingObject ? "a comma has nothing after it"
                                                         : error.errorString().toStdString());
}

/// Turns each list of keys and values into an object. It goes no deeper than the schema.
QJsonValue withMaps(const QJsonValue& json) {
    QJsonObject object;
    if (json.isObject()) {
        object = json.toObject();
        for (QJsonValueRef member : object) {
            member = withMaps(member);
        }
        return object;
    }
    QJsonArray list;
    for (const QJsonValue element : json.toArray()) {
        if (element["key"].isString()) {
            object[element["key"].toString()] = withMaps(element["value"]);
        } else {
            list.append(withMaps(element));
        }
    }
    return !json.isArray() ? json : object.empty() ? QJsonValue(list) : QJsonValue(object);
}

} // namespace

QJsonObject toJsonObject(const Message& message) {
    std::string text;
    const auto status = google::protobuf::util::MessageToJsonString(message, &text);
    require(status.ok(), "it cannot be written as JSON: {}", status.ToString());
    return withMaps(QJsonDocument::fromJson(QByteArray::fromStdString(text)).object()).toObject();
}

void parseJsonMessage(std::string_view text, Message& message) {
    simdjson::dom::parser parser;
    Json root;
    auto fault = parser.allocate(text.size(), limits::nesting + 1);
    if (fault == simdjson::SUCCESS) {
        fault = parser.parse(text.data(), text.size()).get(root);
    }
    if (fault != simdjson::SUCCESS) {
        refuseSyntax(text, fault);
    }
    try {
        readMessage(root, message);
    } catch (const Mismatch& mismatch) {
        require(!mismatch.place.empty(), "this JSON is not a model: it is not an object");
        refuse("{} should be {}", mismatch.place.substr(1), mismatch.expected);
    }
}

} // namespace kernelscope
