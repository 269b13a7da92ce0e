#pragma once

#include "core/tensor/value.h"
#include "ui/graph/node_colours.h"
#include "ui/graph/scene_painter.h"

#include <QObject>

namespace kernelscope {

struct TensorRecord;

/// How a scene looks at the session's position.
class RunAppearance : public QObject, public Appearance {
    Q_OBJECT

public:
    explicit RunAppearance(Session& session, QObject* parent = nullptr);

    /// Null while there is none.
    const ScenePtr& scene() const { return scene_; }
    void setScene(ScenePtr scene);
    const NodeColours& colours() const { return colours_; }
    NodeColours& colours() { return colours_; }
    void setColourBy(ColourBy by);
    void setComparedThumbnails(std::function<QImage(NodeRef)> find) { compared_ = std::move(find); }

    NodeState state(int box) const override;
    QColor tint(int box) const override { return colours_.tint(box); }
    Card card(int box) override;
    QString outputLabel(int box, int port) const override;
    int currentBox() const override;
    int selectedBox() const override;

    /// The whole of what the card cuts short, as plain text.
    QString describe(int box) const;

signals:
    void changed();
    /// The tints or the states may be different too.
    void coloursChanged();

private:
    void findProblems();
    const TensorSpec* specOf(int box, int port) const;
    void showOutput(Card& card, const TensorRecord& output);
    QString remarkOn(int box) const;

    Session& session_;
    ScenePtr scene_;
    NodeColours colours_;
    std::function<QImage(NodeRef)> compared_;
    std::map<int, QString> problemOfBox_;
    /// Of the boxes and scalars seen lately.
    std::map<int, CardText> texts_;
    std::map<BufferId, QString> scalars_;
};

} // namespace kernelscope
