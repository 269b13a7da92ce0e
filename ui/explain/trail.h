#pragma once

#include "core/analysis/explain.h"

#include <QWidget>

class QLabel;

namespace kernelscope {

class LinkButton;
class Session;

/// The elements followed back from the first one picked, as a breadcrumb.
class Trail : public QWidget {
    Q_OBJECT

public:
    explicit Trail(Session& session, QWidget* parent = nullptr);

    /// Picks an operand of the picked element, and adds it to the trail.
    void follow(const Element& operand);
    /// Picks the element from which the picked one was reached.
    void retrace();
    /// Of the picked element's tensor.
    void setName(const QString& name);
    /// Shown until an operand has been followed.
    void setHint(const QString& hint);

private:
    struct Crumb {
        Element element;
        QString name;
    };
    struct Link {
        QLabel* arrow;
        LinkButton* button;
    };

    void followPick();
    void visit(int crumb);
    void showCrumbs();
    int firstShown() const;

    Session& session_;
    std::vector<Crumb> crumbs_;
    int current_ = 0;
    QLabel* hint_;
    std::vector<Link> links_;
};

} // namespace kernelscope
