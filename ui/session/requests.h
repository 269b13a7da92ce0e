#pragma once

#include "core/support/error.h"

#include <QObject>
#include <QPointer>
#include <QThread>
#include <QThreadPool>

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <optional>

namespace kernelscope {

/// Sends work to the engine thread or to the pool, and brings each answer back to the GUI thread.
/// Of a receiver's requests of one kind, only the newest is run and answered.
class Requests : public QObject {
    Q_OBJECT

public:
    enum class Lane { Engine, Pool };
    /// What work gives back, to be called on the GUI thread. It may be empty.
    using Answer = std::function<void()>;
    using Failure = std::function<void(const Error&)>;

    Requests();
    ~Requests() override;

    void post(Lane lane, QObject* receiver, const std::string& kind, std::function<Answer()> work,
              Failure failed = {});
    void cancel(QObject* receiver, const std::string& kind);
    bool isWaiting(const QObject* receiver, const std::string& kind) const;
    bool isIdle() const { return tickets_.empty(); }

    /// Frees something large without holding up the GUI thread.
    template <typename T>
    void discard(T value) {
        pool_.start([held = std::make_shared<T>(std::move(value))] { *held = T(); });
    }

    /// Drops all requests, runs `last` on the engine thread, and waits for every thread.
    void shutDown(const std::function<void()>& last);

signals:
    void idleChanged();
    /// Work failed, and its request did not say whom to tell.
    void unhandled(const kernelscope::Error& error);

private:
    using Key = std::pair<const QObject*, std::string>;
    struct Ticket {
        QPointer<QObject> receiver;
        Failure failed;
        std::shared_ptr<std::atomic<bool>> withdrawn;
    };

    void deliver(const Key& key, const Answer& answer, const std::optional<Error>& error);

    std::map<Key, Ticket> tickets_;
    QThread engineThread_;
    QObject engineContext_;
    QThreadPool& pool_;
};

} // namespace kernelscope
