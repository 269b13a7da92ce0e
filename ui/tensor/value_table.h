#pragma once

#include "core/picture/view.h"
#include "core/tensor/tensor.h"

#include <QTableView>

namespace kernelscope {

/// One plane of a tensor as text: a view's rows and columns, at its position along other axes.
class ValueTable : public QTableView {
    Q_OBJECT

public:
    /// A longer axis shows so many positions, around the view's.
    static constexpr int longestAxis = 100'000;

    explicit ValueTable(QWidget* parent = nullptr);

    void setTensor(const Tensor& tensor, const View& view);
    void setPick(std::optional<int64_t> index);

signals:
    void picked(int64_t index);

protected:
    void selectionChanged(const QItemSelection& selected,
                          const QItemSelection& deselected) override;

private:
    class Plane;
    Plane* plane_;
    bool settingPick_ = false;
};

} // namespace kernelscope
