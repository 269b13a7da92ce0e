#include "tests/support/registry.h"
#include "ui/session/requests.h"

#include <QSemaphore>
#include <QTest>

namespace kernelscope::testing {

class RequestsTest : public QObject {
    Q_OBJECT

private slots:
    void aNewerRequestReplacesAQueuedOne() {
        QSemaphore gate;
        QList<int> worked;
        QList<int> answered;
        Requests requests;
        requests.post(Requests::Lane::Engine, this, "block", [&] {
            gate.acquire();
            return nullptr;
        });
        for (const int number : {1, 2, 3}) {
            requests.post(Requests::Lane::Engine, this, "count", [&, number] {
                worked << number;
                return [&, number] { answered << number; };
            });
        }
        gate.release();
        QTRY_VERIFY(requests.isIdle());
        QCOMPARE(worked, QList{3});
        QCOMPARE(answered, QList{3});
    }

    void aReceiverThatHasGoneIsNotAnswered() {
        bool answered = false;
        Requests requests;
        {
            QObject receiver;
            requests.post(Requests::Lane::Pool, &receiver, "work",
                          [&] { return [&] { answered = true; }; });
        }
        QTRY_VERIFY(requests.isIdle());
        QVERIFY(!answered);
    }

    void aFailedAllocationBecomesAnError() {
        std::optional<Error> error;
        Requests requests;
        requests.post(
            Requests::Lane::Engine, this, "work",
            []() -> Requests::Answer { throw std::bad_alloc(); },
            [&](const Error& thrown) { error = thrown; });
        QTRY_VERIFY(error.has_value());
        QCOMPARE(error->kind(), Error::Kind::Machine);
    }
};

KERNELSCOPE_TEST(RequestsTest)

} // namespace kernelscope::testing

#include "requests_test.moc"
