#include "ui/explain/stage_list.h"

#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>

namespace kernelscope {

StageList::StageList(QWidget* parent)
    : QWidget(parent), steps_(theme::label()),
      totals_(theme::label({}, theme::Role::Text, theme::Font::Strong)) {
    steps_->setObjectName("stages");
    totals_->setObjectName("totals");
    steps_->setAlignment(Qt::AlignLeft | Qt::AlignTop);
    totals_->setAlignment(Qt::AlignLeft | Qt::AlignTop);
    auto* row = new QHBoxLayout(this);
    // Level with the first row of operands, below their titles.
    row->setContentsMargins(0, 19, 0, 0);
    row->setSpacing(theme::spacing);
    row->addWidget(steps_);
    row->addWidget(totals_, 1);
}

void StageList::setExplanation(const Explanation& explanation) {
    constexpr int narrowestSentence = 200;
    const bool sentence = !explanation.sumOfProducts;
    QStringList steps;
    QStringList totals;
    for (const Explanation::Stage& stage : explanation.stages) {
        steps << toQString(stage.text);
        totals << formatNumber(stage.value, 4);
    }
    const QString summary = toQString(explanation.summary);
    steps_->setText(sentence ? summary.left(1).toUpper() + summary.mid(1) : steps.join('\n'));
    steps_->setWordWrap(sentence);
    steps_->setMinimumWidth(sentence ? narrowestSentence : 0);
    theme::setRole(steps_, sentence ? theme::Role::Text : theme::Role::MutedText);
    totals_->setText(totals.join('\n'));
    totals_->setVisible(!sentence);
    layout()->activate();
}

} // namespace kernelscope
