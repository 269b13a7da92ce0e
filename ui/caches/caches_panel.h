#pragma once

#include <QWidget>

class QLabel;
class QTabWidget;

namespace kernelscope {

class Session;
class LookupStrip;
class TableModel;

/// The order cache, lookup by lookup, beside the program cache and the buffer pool.
class CachesPanel : public QWidget {
    Q_OBJECT

public:
    explicit CachesPanel(Session& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeSummary();
    TableModel* addTable(const QString& title, const QStringList& headings,
                         const QList<int>& stretched);
    void refresh();
    void refreshTables();

    Session& session_;
    QLabel* orders_;
    LookupStrip* strip_;
    QLabel* lastMiss_;
    QLabel* programs_;
    QLabel* pool_;
    QTabWidget* tables_;
    TableModel* entryTable_;
    TableModel* lookupTable_;
    TableModel* programTable_;
};

} // namespace kernelscope
