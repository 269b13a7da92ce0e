#include "ui/tensor/subject_feed.h"

#include "ui/session/session.h"
#include "ui/tensor/tensor_stage.h"

#include <QScopedValueRollback>

namespace kernelscope {
namespace {

std::tuple<NodeRef, QString, size_t> placeOf(const Subject& subject) {
    return {subject.node, subject.operation, subject.exhibits.size()};
}

bool isSame(const Subject& a, const Subject& b) {
    const auto contents = [](const Exhibit& exhibit) {
        return std::tie(exhibit.record, exhibit.spec);
    };
    return placeOf(a) == placeOf(b) && a.step == b.step &&
           std::ranges::equal(a.exhibits, b.exhibits, {}, contents, contents);
}

} // namespace

SubjectFeed::SubjectFeed(Session& session, QObject* parent) : QObject(parent), session_(session) {
    connect(&session, &Session::modelChanged, this, [this] {
        enlarged_.reset();
        restart();
    });
    connect(&session, &Session::runStarted, this, &SubjectFeed::restart);
    connect(&session, &Session::shapesChanged, this, &SubjectFeed::refresh);
    connect(&session, &Session::pickChanged, this, &SubjectFeed::revealPick);
    connect(&session, &Session::positionChanged, this, [this] {
        pinned_.reset();
        refresh();
    });
    connect(&session, &Session::selectionChanged, this, [this] {
        if (!selecting_) {
            pinned_.reset();
            enlarged_.reset();
            refresh();
        }
    });
}

SubjectFeed::Choice SubjectFeed::wanted() const {
    const OutputRef selection = session_.selection();
    if (!session_.model() || !selection.isValid()) {
        return {};
    }
    Choice choice{pinned_ ? subjectAt(session_, *pinned_) : subjectOf(session_, selection.owner())};
    const Subject& subject = choice.subject;
    choice.main = std::min(subject.inputCount + selection.port,
                           static_cast<int>(subject.exhibits.size()) - 1);
    if (enlarged_ && enlarged_->place == placeOf(subject)) {
        choice.main = enlarged_->main;
        choice.page = enlarged_->page;
    }
    return choice;
}

void SubjectFeed::enlarge(int exhibit) {
    enlarged_ = {placeOf(subject()), exhibit, page()};
    refresh();
}

void SubjectFeed::turnPage() {
    enlarged_ = {placeOf(subject()), main(), page() + 1};
    refresh();
}

void SubjectFeed::setPaused(bool paused) {
    paused_ = paused;
    refresh();
}

void SubjectFeed::restart() {
    session_.cancel(this, "tensors");
    fetching_ = false;
    stale_ = true;
    pinned_.reset();
    refresh();
}

void SubjectFeed::revealPick() {
    if (!session_.picked()) {
        return;
    }
    const TensorRecord record = session_.picked()->tensor;
    Choice choice = wanted();
    int exhibit = choice.subject.find(record);
    if (exhibit < choice.subject.inputCount) {
        const std::optional<Position> made = whereMade(session_.trace(), record);
        if (!made) {
            return;
        }
        pinned_ = made;
        choice = {subjectAt(session_, *made)};
        exhibit = choice.subject.find(record);
        const NodeRef node = choice.subject.node;
        const int port = made->call < 0 ? std::max(exhibit - choice.subject.inputCount, 0) : 0;
        const QScopedValueRollback guard(selecting_, true);
        session_.select({node.graph, node.node, port});
    }
    if (exhibit >= 0) {
        enlarged_ = {placeOf(choice.subject), exhibit, choice.page};
    }
    refresh();
}

void SubjectFeed::refresh() {
    if (paused_ || fetching_) {
        return;
    }
    Choice choice = wanted();
    if (!stale_ && isSame(choice.subject, subject()) && choice.main == main() &&
        choice.page == page()) {
        return;
    }
    if (choice.subject.exhibits.empty()) {
        receive({});
        return;
    }
    fetching_ = true;
    const std::vector<int> onView =
        TensorStage::exhibitsOn(choice.subject, choice.main, choice.page);
    const bool needsRun = std::ranges::any_of(
        onView, [&](int exhibit) { return choice.subject.exhibits[exhibit].record.hasElements(); });
    auto fetch = [choice = std::move(choice), onView](Run* run) mutable {
        for (const int exhibit : onView) {
            choice.subject.exhibits[exhibit].load(run);
        }
        return std::move(choice);
    };
    const auto done = [this](Choice fetched) { receive(std::move(fetched)); };
    if (needsRun) {
        session_.withRun(
            this, "tensors", [fetch](Run& run) mutable { return fetch(&run); }, done);
    } else {
        session_.inBackground(
            this, "tensors", [fetch]() mutable { return fetch(nullptr); }, done);
    }
}

void SubjectFeed::receive(Choice choice) {
    shown_ = std::move(choice);
    fetching_ = false;
    stale_ = false;
    paused_ = true;
    emit arrived();
}

} // namespace kernelscope
