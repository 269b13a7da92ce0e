#pragma once

#include "ui/tensor/subject.h"

#include <QObject>

namespace kernelscope {

/// Decides what the Tensor panel is about, from the selection, the position and the pick, and
/// fetches its tensors. It offers one subject at a time, so fast stepping skips some rather than
/// queueing them.
class SubjectFeed : public QObject {
    Q_OBJECT

public:
    SubjectFeed(Session& session, QObject* parent);

    /// It has no exhibits while nothing is selected.
    const Subject& subject() const { return shown_.subject; }
    /// The exhibit to show large, and the page of the others.
    int main() const { return shown_.main; }
    int page() const { return shown_.page; }
    /// The subject is from a run that another has replaced.
    bool isStale() const { return stale_; }
    bool isFetching() const { return fetching_; }

    void enlarge(int exhibit);
    void turnPage();
    /// While paused, it fetches nothing. Each arrived() pauses it.
    void setPaused(bool paused);

signals:
    void arrived();

private:
    struct Choice {
        Subject subject;
        int main = 0;
        int page = 0;
    };

    struct Enlargement {
        /// The node, the operation and the number of exhibits, which a repeated run keeps.
        std::tuple<NodeRef, QString, size_t> place;
        int main = 0;
        int page = 0;
    };

    Choice wanted() const;
    void refresh();
    void restart();
    void revealPick();
    void receive(Choice choice);

    Session& session_;
    Choice shown_;
    /// What the user chose by following an element or clicking a caption; a move forgets it.
    std::optional<Position> pinned_;
    std::optional<Enlargement> enlarged_;
    bool selecting_ = false;

    bool paused_ = true;
    bool fetching_ = false;
    bool stale_ = true;
};

} // namespace kernelscope
