#include "core/support/files.h"

#include "tests/support/messages.h"
#include "tests/support/registry.h"
#include "tests/support/scratch_folder.h"

#include <QDir>
#include <QScopeGuard>

#include <sys/resource.h>

#include <csignal>

namespace kernelscope::testing {

class FilesTest : public QObject {
    Q_OBJECT

private slots:
    void readsSmallLargeAndBuiltInFiles() {
        const ScratchFolder folder;
        const std::string large(1 << 20, 'x');
        QCOMPARE(readFile(folder.write("small", "abc")), "abc");
        QVERIFY(readFile(folder.write("large", large)) == large);
        QVERIFY(readFile(":/samples/coffee.jpg").starts_with("\xFF\xD8"));
    }

    void namesTheFileThatCannotBeRead() {
        const ScratchFolder folder;
        VERIFY_ERROR(readFile(folder.path("absent.npy")), "absent.npy: there is no such file");
        VERIFY_ERROR(readFile(folder.path()), "a folder");
        VERIFY_ERROR(writeFile(folder.path("no/out.npz"), "x"), "out.npz: .*folder does not exist");
    }

    void readsTextWithAByteOrderMark() {
        const ScratchFolder folder;
        QCOMPARE(readText(folder.write("8", "\xEF\xBB\xBFhi")), "hi");
        QCOMPARE(readText(folder.write("16", std::string("\xFF\xFEh\0i\0", 6))), "hi");
    }

    void noticesAMappedFileRewrittenInPlace() {
        const ScratchFolder folder;
        const std::string path = folder.write("shard", std::string(1 << 20, 'a'));
        const FileBytes replaced(path);
        folder.write("shard", std::string(1 << 20, 'b'));
        replaced.checkUnchanged();
        QCOMPARE(replaced.text().back(), 'a');

        const FileBytes truncated(path);
        QVERIFY(QFile::resize(QString::fromStdString(path), 10));
        VERIFY_ERROR(truncated.checkUnchanged(), "shard: the file has changed");
    }

    void keepsTheOldFileWhenThereIsNoRoom() {
        const ScratchFolder folder;
        const std::string path = folder.write("out", "old");
        std::optional<Error::Kind> kind;
        {
            rlimit usual{};
            getrlimit(RLIMIT_FSIZE, &usual);
            const rlimit tight{100, usual.rlim_max};
            std::signal(SIGXFSZ, SIG_IGN);
            setrlimit(RLIMIT_FSIZE, &tight);
            const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_FSIZE, &usual); });
            try {
                writeFile(path, std::string(1000, 'x'));
            } catch (const Error& error) {
                kind = error.kind();
            }
        }
        QVERIFY(kind == Error::Kind::Machine);
        QCOMPARE(readFile(path), "old");
        QCOMPARE(QDir(QString::fromStdString(folder.path())).entryList(QDir::Files).size(), 1);
    }
};

KERNELSCOPE_TEST(FilesTest)

} // namespace kernelscope::testing

#include "files_test.moc"
