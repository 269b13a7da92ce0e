#pragma once

#include "core/analysis/explain.h"

#include <QWidget>

class QLabel;

namespace kernelscope {

/// The steps that turn operands into an element: a column of running totals, or one sentence.
class StageList : public QWidget {
    Q_OBJECT

public:
    explicit StageList(QWidget* parent = nullptr);

    void setExplanation(const Explanation& explanation);

private:
    QLabel* steps_;
    QLabel* totals_;
};

} // namespace kernelscope
