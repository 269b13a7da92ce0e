#include "ui/explain/trail.h"

#include "ui/session/session.h"
#include "ui/tensor/element_text.h"
#include "ui/tensor/link_button.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>

namespace kernelscope {
namespace {

constexpr int mostShown = 4;

} // namespace

Trail::Trail(Session& session, QWidget* parent)
    : QWidget(parent), session_(session),
      hint_(new theme::ElidedLabel(theme::Role::MutedText, theme::Font::Body, Qt::ElideRight)) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(5);
    row->addWidget(hint_);
    for (int place = 0; place < mostShown; ++place) {
        const Link link{theme::label({}, theme::Role::MutedText),
                        new LinkButton(theme::Role::Link, theme::Font::Body)};
        link.button->setObjectName(QString("crumb%1").arg(place));
        connect(link.button, &LinkButton::clicked, this,
                [this, place] { visit(firstShown() + place); });
        row->addWidget(link.arrow);
        row->addWidget(link.button);
        links_.push_back(link);
    }
    row->addStretch();
    setFixedHeight(links_.front().button->sizeHint().height());
    connect(&session, &Session::pickChanged, this, &Trail::followPick);
    connect(&session, &Session::modelChanged, this, &Trail::followPick);
    showCrumbs();
}

void Trail::follow(const Element& operand) {
    crumbs_.resize(std::min<size_t>(crumbs_.size(), current_ + 1));
    crumbs_.push_back({operand});
    visit(static_cast<int>(crumbs_.size()) - 1);
}

void Trail::retrace() {
    if (current_ > 0) {
        visit(current_ - 1);
    }
}

void Trail::visit(int crumb) {
    current_ = crumb;
    session_.pick(crumbs_[crumb].element);
}

void Trail::setName(const QString& name) {
    if (!crumbs_.empty()) {
        crumbs_[current_].name = name;
        showCrumbs();
    }
}

void Trail::setHint(const QString& hint) {
    hint_->setText(hint);
}

void Trail::followPick() {
    const std::optional<Element>& picked = session_.picked();
    const bool onTrail = picked && !crumbs_.empty() &&
                         crumbs_[current_].element.tensor == picked->tensor &&
                         crumbs_[current_].element.index == picked->index;
    if (!onTrail) {
        crumbs_.clear();
        current_ = 0;
        if (picked) {
            crumbs_.push_back({*picked});
        }
    }
    showCrumbs();
}

/// One crumb past the current one stays in view, to go on to.
int Trail::firstShown() const {
    return std::max(0, std::min(current_ + 2, static_cast<int>(crumbs_.size())) - mostShown);
}

void Trail::showCrumbs() {
    const bool followed = crumbs_.size() > 1;
    hint_->setVisible(!followed);
    for (int place = 0; place < mostShown; ++place) {
        const int number = firstShown() + place;
        const bool shown = followed && number < std::ssize(crumbs_);
        const auto [arrow, button] = links_[place];
        arrow->setText(place == 0 ? "… ←" : "←");
        arrow->setVisible(shown && number > 0);
        button->setVisible(shown);
        if (shown) {
            const Crumb& crumb = crumbs_[number];
            const QString full =
                crumb.name + ' ' +
                coordinatesText(crumb.element.tensor.spec.shape, crumb.element.index);
            button->setCaption(number == current_ ? full : crumb.name);
            button->setFont(
                theme::font(number == current_ ? theme::Font::Strong : theme::Font::Body));
            button->setToolTip(
                theme::plainToolTip(full + (number + 1 == current_ ? " (Backspace)" : "")));
        }
    }
}

} // namespace kernelscope
