#include "ui/session/requests.h"

namespace kernelscope {

// Qt splits both painting and image scaling over the global pool, except when called from within
// it. On any other pool, scaling a large photo would fill that one and hold up the window.
Requests::Requests() : pool_(*QThreadPool::globalInstance()) {
    constexpr int spareThreads = 8;
    pool_.setMaxThreadCount(QThread::idealThreadCount() + spareThreads);
    engineThread_.setObjectName("engine");
    engineContext_.moveToThread(&engineThread_);
    engineThread_.start();
}

Requests::~Requests() {
    shutDown([] {});
}

void Requests::post(Lane lane, QObject* receiver, const std::string& kind,
                    std::function<Answer()> work, Failure failed) {
    if (!engineThread_.isRunning()) {
        return;
    }
    const bool wasIdle = isIdle();
    const Key key{receiver, kind};
    Ticket& ticket = tickets_[key];
    if (ticket.withdrawn) {
        *ticket.withdrawn = true;
    }
    ticket = {receiver, std::move(failed), std::make_shared<std::atomic<bool>>(false)};

    auto job = [this, key, withdrawn = ticket.withdrawn, work = std::move(work)] {
        if (*withdrawn) {
            return;
        }
        Answer answer;
        std::optional<Error> error;
        try {
            answer = work();
        } catch (...) {
            error = currentError();
        }
        QMetaObject::invokeMethod(this, [this, key, withdrawn, answer = std::move(answer), error] {
            if (!*withdrawn) {
                deliver(key, answer, error);
            }
        });
    };
    if (lane == Lane::Engine) {
        QMetaObject::invokeMethod(&engineContext_, std::move(job));
    } else {
        pool_.start(std::move(job));
    }
    if (wasIdle) {
        emit idleChanged();
    }
}

void Requests::deliver(const Key& key, const Answer& answer, const std::optional<Error>& error) {
    const Ticket ticket = std::move(tickets_.extract(key).mapped());
    if (ticket.receiver && answer) {
        answer();
    } else if (ticket.receiver && error && ticket.failed) {
        ticket.failed(*error);
    } else if (ticket.receiver && error) {
        emit unhandled(*error);
    }
    if (isIdle()) {
        emit idleChanged();
    }
}

void Requests::cancel(QObject* receiver, const std::string& kind) {
    if (const auto ticket = tickets_.extract({receiver, kind})) {
        *ticket.mapped().withdrawn = true;
        if (isIdle()) {
            emit idleChanged();
        }
    }
}

bool Requests::isWaiting(const QObject* receiver, const std::string& kind) const {
    return tickets_.contains({receiver, kind});
}

void Requests::shutDown(const std::function<void()>& last) {
    for (const auto& [key, ticket] : tickets_) {
        *ticket.withdrawn = true;
    }
    tickets_.clear();
    if (engineThread_.isRunning()) {
        QMetaObject::invokeMethod(&engineContext_, last, Qt::BlockingQueuedConnection);
        engineThread_.quit();
        engineThread_.wait();
    }
    pool_.waitForDone();
}

} // namespace kernelscope
