#pragma once

#include "ui/explain/operand_blocks.h"

#include <QWidget>

namespace kernelscope {

/// An element's operands side by side. Each can be chosen, to follow it back.
class OperandSheet : public QWidget {
    Q_OBJECT

public:
    explicit OperandSheet(QWidget* parent = nullptr);

    void setBlocks(std::vector<OperandBlock> blocks);
    const std::vector<OperandBlock>& blocks() const { return blocks_; }
    /// Empty for a block that there is no room for.
    QRectF cellRect(int block, int cell) const;

    /// The width that it would fill, given so much.
    int widthWithin(int room) const;
    QSize minimumSizeHint() const override;

signals:
    void operandChosen(const kernelscope::Element& element);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Place {
        int block = 0;
        int cell = 0;
        bool operator==(const Place&) const = default;
    };
    /// The left edge of each block, then that of one more.
    std::vector<double> edgesWith(OperandBlock::Kind last) const;
    std::vector<double> edgesWithin(int room) const;
    double cellHeight() const;
    std::optional<Place> placeAt(QPointF point) const;
    const OperandBlock::Cell& cellAt(Place place) const;
    void moveCursor(int key);
    void choose(std::optional<Place> place);
    void paintBlock(QPainter& painter, int number) const;

    std::vector<OperandBlock> blocks_;
    std::vector<double> cellWidths_;
    /// Under the pointer, or where the keyboard is.
    std::optional<Place> cursor_;
};

} // namespace kernelscope
