#pragma once

#include "ui/explain/operand_blocks.h"

#include <QWidget>

namespace kernelscope {

/// The arithmetic of one element: blocks of operands, then the steps that combine them.
class OperandSheet : public QWidget {
    Q_OBJECT

public:
    /// A line with no value is a sentence, which wraps.
    struct Line {
        QString text;
        QString value;
    };

    explicit OperandSheet(QWidget* parent = nullptr);

    void setContents(std::vector<OperandBlock> blocks, std::vector<Line> lines);
    const std::vector<OperandBlock>& blocks() const { return blocks_; }
    const std::vector<Line>& lines() const { return lines_; }
    /// Empty for a block that there is no room for.
    QRectF cellRect(int block, int cell) const;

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
    /// The left edge of each block, then that of the lines.
    std::vector<double> edgesWith(OperandBlock::Kind last) const;
    std::vector<double> edges() const;
    double cellHeight() const;
    std::optional<Place> placeAt(QPointF point) const;
    const OperandBlock::Cell& cellAt(Place place) const;
    void moveCursor(int key);
    void choose(std::optional<Place> place);
    void paintBlock(QPainter& painter, int number) const;
    void paintLines(QPainter& painter, double left) const;

    std::vector<OperandBlock> blocks_;
    std::vector<Line> lines_;
    std::vector<double> cellWidths_;
    double linesWidth_ = 0;
    /// Under the pointer, or where the keyboard is.
    std::optional<Place> cursor_;
};

} // namespace kernelscope
