#include "ui/watches/breakpoint_dialog.h"

#include "core/input/number_lists.h"
#include "core/ops/op_table.h"
#include "ui/session/session.h"
#include "ui/session/settings.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

#include <set>

namespace kernelscope {
namespace {

using Condition = Breakpoint::Condition;

/// Its data is the node, as a function's name and its own, or the op or kind of op.
void fillPlaces(QComboBox& places, const Model& model, const std::optional<NodeName>& node) {
    places.addItem("Any node");
    if (node) {
        places.addItem(toQString(toString(*node)),
                       QStringList{toQString(node->function), toQString(node->node)});
    }
    std::set<std::string_view> kinds;
    std::set<std::string_view> ops;
    for (const Graph& graph : model.graphs) {
        for (const Node& other : graph.nodes) {
            if (!other.constant && ops.insert(other.op).second) {
                const OpDefinition* definition = findOp(model, other);
                kinds.insert(toString(definition != nullptr ? definition->kind : OpKind::Other));
            }
        }
    }
    places.insertSeparator(places.count());
    for (const std::string_view kind : kinds) {
        places.addItem("Any op of the kind " + toQString(kind), toQString(kind));
    }
    places.insertSeparator(places.count());
    for (const std::string_view op : ops) {
        places.addItem("Any " + toQString(op), toQString(op));
    }
}

class BreakpointDialog : public QDialog {
public:
    BreakpointDialog(Session& session, std::optional<size_t> index, QWidget* parent)
        : QDialog(parent), session_(session), index_(index) {
        setWindowTitle(index ? "Change the breakpoint" : "Add a breakpoint");
        setAttribute(Qt::WA_DeleteOnClose);
        connect(&session, &Session::modelChanged, this, &QDialog::reject);
        layOut();
        display(index ? session.settings().project().breakpoints[*index]
                      : Breakpoint{.condition = Condition::NonFinite});
        if (!index) {
            // That condition is only there to make "any node" useful, until the user picks one.
            const auto dropCondition = [this] {
                if (!conditionChosen_) {
                    condition_->setCurrentIndex(static_cast<int>(Condition::Always));
                }
            };
            connect(places_, &QComboBox::currentIndexChanged, this, dropCondition);
            connect(iteration_, &QSpinBox::valueChanged, this, dropCondition);
            connect(condition_, &QComboBox::activated, this, [this] { conditionChosen_ = true; });
        }
    }

    void accept() override {
        try {
            std::vector<Breakpoint> breakpoints = session_.settings().project().breakpoints;
            (index_ ? breakpoints[*index_] : breakpoints.emplace_back()) = read();
            session_.settings().setBreakpoints(std::move(breakpoints));
            emit session_.panelRequested("Breakpoints");
            QDialog::accept();
        } catch (const Error& error) {
            error_->setText(formatError(error));
        }
    }

private:
    void layOut() {
        places_->setObjectName("place");
        places_->setMaxVisibleItems(20);
        places_->setMinimumContentsLength(30);
        places_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        iteration_->setRange(-1, std::numeric_limits<int>::max());
        iteration_->setSpecialValueText("Any");
        iteration_->setToolTip("Of a loop around the node, counted from 0");
        condition_->setObjectName("condition");
        // In the order of Condition.
        condition_->addItems({"Anything", "Holding NaN or infinity",
                              "Holding a value outside a range", "All zeros"});
        range_->setObjectName("range");
        range_->setEnabled(false);
        connect(condition_, &QComboBox::currentIndexChanged, range_, [this](int condition) {
            range_->setEnabled(static_cast<Condition>(condition) == Condition::OutsideRange);
        });
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

        auto* form = new QFormLayout(this);
        form->setContentsMargins(18, 18, 18, 14);
        form->setHorizontalSpacing(theme::margin);
        form->setVerticalSpacing(theme::spacing);
        form->addRow("&Pause after", places_);
        form->addRow("In &iteration", iteration_);
        form->addRow("If an &output is", condition_);
        form->addRow("&Range", range_);
        form->addRow(error_);
        form->addRow(buttons);
    }

    void display(const Breakpoint& breakpoint) {
        std::optional<NodeName> node = breakpoint.node;
        if (!node && session_.selection().isValid()) {
            node = nameOf(*session_.model(), session_.selection().owner());
        }
        fillPlaces(*places_, *session_.model(), node);
        places_->setCurrentIndex(
            breakpoint.node ? 1 : std::max(0, places_->findData(toQString(breakpoint.op))));
        iteration_->setValue(static_cast<int>(breakpoint.iteration.value_or(-1)));
        condition_->setCurrentIndex(static_cast<int>(breakpoint.condition));
        range_->setText(toQString(fmt::format("{}, {}", breakpoint.low, breakpoint.high)));
    }

    Breakpoint read() const {
        Breakpoint breakpoint{.condition = static_cast<Condition>(condition_->currentIndex())};
        const QStringList place = places_->currentData().toStringList();
        if (place.size() == 2) {
            breakpoint.node = {place[0].toStdString(), place[1].toStdString()};
        } else {
            breakpoint.op = place.value(0).toStdString();
        }
        if (iteration_->value() >= 0) {
            breakpoint.iteration = iteration_->value();
        }
        if (breakpoint.condition == Condition::OutsideRange) {
            const auto range = parseRange(range_->text().toStdString());
            require(range.low <= range.high, "the lower end of the range comes first");
            breakpoint.low = range.low;
            breakpoint.high = range.high;
        }
        return breakpoint;
    }

    Session& session_;
    std::optional<size_t> index_;
    bool conditionChosen_ = false;
    QComboBox* places_ = new QComboBox;
    QSpinBox* iteration_ = new QSpinBox;
    QComboBox* condition_ = new QComboBox;
    QLineEdit* range_ = new QLineEdit;
    QLabel* error_ = theme::label({}, theme::Role::Error);
};

} // namespace

void editBreakpoint(Session& session, std::optional<size_t> index, QWidget* parent) {
    (new BreakpointDialog(session, index, parent))->open();
}

} // namespace kernelscope
