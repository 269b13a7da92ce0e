#include "ui/compare/compare_panel.h"

#include "ui/compare/compare_commands.h"
#include "ui/compare/comparer.h"
#include "ui/compare/pair_view.h"
#include "ui/session/session.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QGridLayout>
#include <QPushButton>
#include <QStackedLayout>

namespace kernelscope {
namespace {

using State = Comparer::State;
using theme::Font;
using theme::Role;

QPushButton* cardFor(QAction* action) {
    auto* card = new QPushButton;
    card->setObjectName("card");
    card->setAccessibleName(action->text());
    card->setCursor(Qt::PointingHandCursor);
    card->setFixedHeight(52);
    QLabel* title = new theme::ElidedLabel(Role::Text, Font::Strong, Qt::ElideRight);
    QLabel* purpose = new theme::ElidedLabel(Role::MutedText, Font::Small, Qt::ElideRight);
    title->setText(action->text());
    purpose->setText(action->toolTip());
    auto* words = new QVBoxLayout(card);
    words->setContentsMargins(theme::margin, theme::spacing, theme::spacing, theme::spacing);
    words->setSpacing(0);
    words->addWidget(title);
    words->addWidget(purpose);

    const auto follow = [=] {
        card->setEnabled(action->isEnabled());
        theme::setRole(title, action->isEnabled() ? Role::Text : Role::FaintText);
    };
    follow();
    QObject::connect(action, &QAction::enabledChanged, card, follow);
    QObject::connect(card, &QPushButton::clicked, action, &QAction::trigger);
    return card;
}

} // namespace

ComparePanel::ComparePanel(Comparer& comparer, const CompareCommands& commands)
    : comparer_(comparer), commands_(commands), pages_(new QStackedLayout(this)),
      nothing_(theme::emptyState({})) {
    nothing_->setObjectName("nothingCompared");
    pages_->addWidget(nothing_);
    connect(&comparer, &Comparer::changed, this, &LazyPanel::invalidate);
    connect(&comparer, &Comparer::shownChanged, this, [this] {
        // Even out of view, since the next comparison may give the same index to another tensor.
        if (!comparer_.shown() && std::exchange(shown_, std::nullopt)) {
            pair_->showNode();
        }
        invalidate();
    });
}

void ComparePanel::showWorstElement() {
    if (pair_ != nullptr) {
        pair_->showWorstElement();
    }
}

QWidget* ComparePanel::makeInvitation() {
    QLabel* explanation = theme::label(
        "See two runs of the model and their difference as pictures, and learn which node is to "
        "blame. Take a common pair, or set the sides above.",
        Role::MutedText);
    explanation->setWordWrap(true);
    auto* grid = new QGridLayout;
    grid->setSpacing(theme::spacing);
    for (int index = 0; index < commands_.pairs.size(); ++index) {
        grid->addWidget(cardFor(commands_.pairs[index]), index / 2, index % 2);
    }

    auto* content = new QWidget;
    content->setMaximumWidth(680);
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(theme::margin, 0, theme::margin, 0);
    column->setSpacing(theme::spacing);
    column->addStretch();
    column->addWidget(theme::label("Compare two runs", Role::Text, Font::Title));
    column->addWidget(explanation);
    column->addSpacing(4);
    column->addLayout(grid);
    column->addStretch();
    auto* page = new QWidget;
    auto* row = new QHBoxLayout(page);
    row->addStretch();
    row->addWidget(content, 1);
    row->addStretch();
    return theme::scrolling(page);
}

void ComparePanel::refresh() {
    if (comparer_.state() == State::Empty) {
        if (invitation_ == nullptr) {
            pages_->addWidget(invitation_ = makeInvitation());
        }
        pages_->setCurrentWidget(invitation_);
    } else if (!comparer_.shown()) {
        nothing_->setText(reasonForNothing());
        pages_->setCurrentWidget(nothing_);
    } else {
        if (pair_ == nullptr) {
            pages_->addWidget(pair_ = new PairView(comparer_));
        }
        if (std::exchange(shown_, comparer_.shown()) != comparer_.shown()) {
            pair_->showNode();
        }
        pages_->setCurrentWidget(pair_);
    }
}

QString ComparePanel::reasonForNothing() const {
    const Session& session = comparer_.session();
    if (comparer_.state() == State::Running) {
        return "Comparing…";
    }
    if (comparer_.nodes().empty()) {
        return "No node was compared. Change a side above to try again.";
    }
    if (!session.selection().isValid()) {
        return "Select a node to see both sides' tensors.";
    }
    const Node& node = session.node(session.selection().owner());
    const QString name = toQString(node.name);
    if (comparer_.state() != State::Finished) {
        return "The comparison did not get as far as " + name + '.';
    }
    if (const auto& unmatched = comparer_.unmatched(SideId::A);
        std::ranges::find(unmatched, node.name) != unmatched.end()) {
        return name + " has no partner on side B.";
    }
    return node.constant ? name + " is a constant. One is shown only where the sides differ in it."
                         : name + " gave no tensor on both sides, so it was not compared.";
}

} // namespace kernelscope
