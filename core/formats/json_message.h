#pragma once

#include <string_view>

class QJsonObject;

namespace google::protobuf {
class Message;
}

namespace kernelscope {

/// Fills a message from Protobuf's JSON mapping, in all the spellings that TF.js converters have
/// used. Unknown keys are skipped. A JSON object given for a repeated field is a map, whose
/// entries are messages of a key and a value.
void parseJsonMessage(std::string_view text, google::protobuf::Message& message);

/// The reverse, as the TF.js converter spells it.
QJsonObject toJsonObject(const google::protobuf::Message& message);

} // namespace kernelscope
