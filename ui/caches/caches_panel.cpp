#include "ui/caches/caches_panel.h"

#include "ui/caches/lookup_strip.h"
#include "ui/flags/flag_editor.h"
#include "ui/session/session.h"
#include "ui/theme/format.h"
#include "ui/theme/table_model.h"
#include "ui/theme/widgets.h"

#include <QGridLayout>
#include <QHeaderView>
#include <QTabWidget>
#include <QTreeView>

namespace kernelscope {
namespace {

using Kind = OrderCacheEvent::Kind;
using theme::Role;

struct Row {
    QStringList cells;
    Role firstCell = Role::Text;
};

void fill(TableModel& table, const std::vector<Row>& rows) {
    table.setRows(static_cast<int>(rows.size()), [rows](int row, int column, int role) {
        if (role == Qt::ForegroundRole && column == 0) {
            return QVariant(theme::colour(rows[row].firstCell));
        }
        return role == Qt::DisplayRole ? QVariant(rows[row].cells[column]) : QVariant();
    });
}

QString describe(const CacheCounters& counters) {
    return formatCount(counters.hits, "hit") + " · " +
           formatCount(counters.misses, "miss", "misses") + " · " +
           formatCount(counters.evictions, "eviction");
}

QString describeLastMiss(const std::vector<OrderCacheEvent>& events) {
    const auto last = std::find_if(events.rbegin(), events.rend(),
                                   [](const auto& event) { return event.kind == Kind::Miss; });
    QString miss = last != events.rend() ? "Last miss: " + toQString(last->reason) + ". " : "";
    if (events.empty()) {
        return "Each run looks up its topological order here.";
    }
    if (events.back().kind == Kind::Eviction) {
        return miss + "Last eviction: " + toQString(events.back().reason) + '.';
    }
    return miss;
}

std::vector<Row> entryRows(const OrderCacheSnapshot& cache) {
    std::vector<Row> rows;
    rows.reserve(cache.entries.size());
    for (const OrderCacheEntry& entry : cache.entries) {
        rows.push_back(
            {{rows.empty() ? "newest" : "", toQString(entry.model), toQString(entry.feeds),
              toQString(entry.fetches), formatCount(entry.nodes), formatCount(entry.hits)},
             Role::MutedText});
    }
    if (rows.size() > 1) {
        rows.back().cells.front() = "next out";
        rows.back().firstCell = Role::Warning;
    }
    return rows;
}

std::vector<Row> lookupRows(const OrderCacheSnapshot& cache) {
    constexpr std::array roles{Role::Success, Role::Warning, Role::MutedText};
    std::vector<Row> rows;
    rows.reserve(cache.events.size());
    for (const OrderCacheEvent& event : cache.events) {
        rows.push_back(
            {{nameOf(event.kind), toQString(event.entry.fetches), toQString(event.reason)},
             roles[static_cast<size_t>(event.kind)]});
    }
    std::ranges::reverse(rows);
    return rows;
}

std::vector<Row> programRows(const BackendCaches& caches) {
    std::vector<Row> rows;
    rows.reserve(caches.programList.size());
    for (const BackendCaches::Program& program : caches.programList) {
        rows.push_back({{toQString(program.name), toQString(program.variant),
                         formatTime(program.compileMilliseconds), formatCount(program.hits)}});
    }
    return rows;
}

QLabel* figures(const QString& name) {
    auto* label = new theme::ElidedLabel(Role::MutedText, theme::Font::Body, Qt::ElideRight);
    label->setObjectName(name);
    return label;
}

} // namespace

CachesPanel::CachesPanel(Session& session)
    : session_(session), orders_(figures("orderCounters")), strip_(new LookupStrip),
      lastMiss_(figures("lastMiss")), programs_(figures("programCounters")),
      pool_(figures("poolCounters")), tables_(new QTabWidget),
      entryTable_(addTable("Orders kept", {"Recency", "Model", "Feeds", "Fetches", "Nodes", "Hits"},
                           {1, 2, 3})),
      lookupTable_(addTable("Lookups", {"Latest first", "Fetches", "Why"}, {1, 2})),
      programTable_(addTable("Programs", {"Shader", "Variant", "Compiled in", "Hits"}, {0, 1})) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(theme::margin);
    row->addWidget(theme::scrolling(makeSummary()), 1);
    row->addWidget(tables_, 1);
    connect(&session, &Session::cachesChanged, this, &CachesPanel::refresh);
}

QWidget* CachesPanel::makeSummary() {
    const auto title = [](const QString& text) {
        return theme::label(text, Role::Text, theme::Font::Strong);
    };
    auto* summary = new QWidget;
    auto* grid = new QGridLayout(summary);
    grid->setContentsMargins(theme::margin, 6, theme::margin, 4);
    grid->setHorizontalSpacing(theme::margin);
    grid->setVerticalSpacing(5);
    grid->addWidget(title("Order cache"), 0, 0);
    grid->addWidget(orders_, 0, 1);
    grid->addWidget(theme::label("Capacity", Role::MutedText), 0, 2);
    grid->addWidget(makeFlagEditor(session_, Flag::OrderCacheEntries), 0, 3);
    grid->addWidget(strip_, 1, 0, 1, 4);
    grid->addWidget(lastMiss_, 2, 0, 1, 4);
    grid->addWidget(title("Program cache"), 4, 0);
    grid->addWidget(programs_, 4, 1, 1, 3);
    grid->addWidget(title("Buffer pool"), 5, 0);
    grid->addWidget(pool_, 5, 1, 1, 3);
    grid->setColumnStretch(1, 1);
    grid->setRowStretch(3, 1);
    grid->setRowStretch(6, 4);
    return summary;
}

TableModel* CachesPanel::addTable(const QString& title, const QStringList& headings,
                                  const QList<int>& stretched) {
    auto* table = new TableModel(headings, this);
    QTreeView* view = theme::listView();
    view->setObjectName(title);
    view->setModel(table);
    view->setTextElideMode(Qt::ElideMiddle);
    view->header()->setStretchLastSection(false);
    view->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    for (const int column : stretched) {
        view->header()->setSectionResizeMode(column, QHeaderView::Stretch);
    }
    tables_->addTab(view, title);
    return table;
}

void CachesPanel::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    refresh();
}

void CachesPanel::refresh() {
    if (!isVisible()) {
        return;
    }
    const OrderCacheSnapshot& orders = session_.caches().orders;
    orders_->setText(describe(orders.counters));
    strip_->setEvents(orders.events);
    lastMiss_->setText(describeLastMiss(orders.events));

    const BackendCaches& backend = session_.caches().backend;
    if (session_.backend() == BackendKind::Gl) {
        programs_->setText(describe(backend.programs) + " · " +
                           formatTime(backend.compileMilliseconds) + " compiling");
        pool_->setText(QString("%1 reused · %2 made · %3 waiting, %4")
                           .arg(formatCount(backend.pool.hits), formatCount(backend.pool.misses),
                                formatCount(backend.pool.entries),
                                formatBytes(backend.pooledBytes)));
    } else {
        programs_->setText("Only OpenGL compiles shaders.");
        pool_->setText("Only OpenGL pools its buffers.");
    }
    refreshTables();
}

void CachesPanel::refreshTables() {
    fill(*entryTable_, entryRows(session_.caches().orders));
    fill(*lookupTable_, lookupRows(session_.caches().orders));
    fill(*programTable_, programRows(session_.caches().backend));
}

} // namespace kernelscope
