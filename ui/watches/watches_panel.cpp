#include "ui/watches/watches_panel.h"

#include "ui/session/session.h"
#include "ui/session/settings.h"
#include "ui/theme/widgets.h"
#include "ui/watches/watch_card.h"

#include <QBoxLayout>

namespace kernelscope {

WatchesPanel::WatchesPanel(Session& session)
    : session_(session), list_(new QVBoxLayout),
      empty_(theme::emptyState("Select a node and press Ctrl+D to keep its tensor in view here, "
                               "across steps and runs.")) {
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(theme::spacing, theme::spacing, theme::spacing, theme::spacing);
    column->setSpacing(theme::spacing);
    column->addLayout(list_);
    column->addWidget(empty_, 1);
    column->addStretch();
    auto* outer = new QVBoxLayout(this);
    outer->setContentsMargins({});
    outer->addWidget(theme::scrolling(content));
    connect(&session, &Session::watchesChanged, this, &WatchesPanel::refresh);
}

void WatchesPanel::refresh() {
    const std::vector<Watch>& watches = session_.settings().project().watches;
    std::erase_if(cards_, [&](WatchCard* card) {
        const bool gone = std::ranges::find(watches, card->watch()) == watches.end();
        if (gone) {
            card->hide();
            card->deleteLater();
        }
        return gone;
    });
    for (const Watch& watch : watches) {
        if (std::ranges::find(cards_, watch, &WatchCard::watch) == cards_.end()) {
            list_->addWidget(cards_.emplace_back(new WatchCard(session_, watch)));
        }
    }
    empty_->setVisible(watches.empty());
    setWindowTitle(watches.empty() ? "Watches" : QString("Watches (%1)").arg(watches.size()));
}

} // namespace kernelscope
