#include "app/input_report.h"

#include "app/json.h"
#include "app/terminal.h"

namespace kernelscope {

QJsonObject inputsToJson(const std::vector<PreparedInput>& inputs) {
    QJsonObject all;
    for (const PreparedInput& input : inputs) {
        QJsonObject object = describeTensor(input.value.dtype(), input.value.shape());
        object["source"] = toJson(input.description);
        object["filled_in"] = input.filledIn;
        all[QString::fromStdString(input.name)] = object;
    }
    return all;
}

void printInputs(const std::string& title, const std::vector<PreparedInput>& inputs) {
    Table table(title);
    for (const PreparedInput& input : inputs) {
        table.add({input.name, std::string(toString(input.value.dtype())),
                   toLabel(input.value.shape()),
                   (input.filledIn ? "not given, so filled in with " : "") + input.description});
    }
    table.print();
}

} // namespace kernelscope
