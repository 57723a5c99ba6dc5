// What the platform folder promises on every system.

#include "client/platform/desktop/launchers.h"
#include "client/platform/disk.h"
#include "client/platform/real_time_timer.h"
#include "client/platform/unnamed_file.h"

#include <QSignalSpy>
#include <QTemporaryDir>
#include <QTest>

namespace sotto::platform {

class SystemTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;

    QString path(const QString& name) const { return m_folder->filePath(name); }
    QStringList names() const { return QDir(m_folder->path()).entryList(QDir::Files | QDir::Hidden); }

    QString put(const QString& name, ByteView content) const {
        const auto file = DiskFile::openInProfile(path(name));
        return file && file->write(0, content) ? path(name) : QString();
    }

    static QByteArray contentOf(const QString& path) {
        std::array<std::uint8_t, 1000> buffer{};
        const auto file = DiskFile::openSource(path);
        return file ? file->read(0, buffer)->toByteArray() : QByteArray();
    }

private Q_SLOTS:
    void init() {
        m_folder.emplace();
        qputenv("XDG_CONFIG_HOME", path(u"config"_s).toUtf8());
    }

    void aFileIsReadAndWrittenBeyondFourGibibytes() {
        constexpr qint64 Far = qint64{5} << 30;
        const auto file = DiskFile::openInProfile(path(u"large"_s));
        QVERIFY(file && file->write(Far, "end") && file->write(0, "start"));
        std::array<std::uint8_t, 10> buffer{};
        QCOMPARE(*file->read(Far, buffer), "end");
        QCOMPARE(file->status().size, Far + 3);
        QVERIFY(file->truncate(2) && file->truncate(4));
        QCOMPARE(*file->read(0, buffer), "st");
        QVERIFY(file->read(Far, buffer)->isEmpty());
        QCOMPARE_LT(std::abs((file->status().modified / 1'000'000'000) - QDateTime::currentSecsSinceEpoch()),
                    600);
    }

    void aPathMayBeLongAndHoldAnyText() {
        const QString folder = path(u"тайна 秘密 🔒/"_s.repeated(30));
        const auto file = UnnamedFile::create(folder);
        QVERIFY(file && (*file)->content().write(0, "found") && *(*file)->takeName(folder + u"שם.txt"_s));
        QCOMPARE(contentOf(folder + u"שם.txt"_s), "found");
    }

    void aFileWithoutANameLeavesNothingAndReplacesNothing() {
        const QString mine = put(u"mine"_s, "kept");
        {
            const auto file = UnnamedFile::create(m_folder->path());
            QVERIFY(file && (*file)->content().write(0, "theirs"));
            QCOMPARE(*(*file)->takeName(mine), false);
        }
        QCOMPARE(names(), {u"mine"_s});
        QCOMPARE(contentOf(mine), "kept");
    }

    void aRenameReplacesAndKeepsTheIdentity() {
        const QString draft = put(u"draft"_s, "new");
        const QString old = put(u"old"_s, "old");
        const auto identity = identityOf(draft);
        QVERIFY(identity && identity != identityOf(old) && !identityOf(m_folder->path()));
        QVERIFY(renameDurably(draft, old));
        QCOMPARE(names(), {u"old"_s});
        QVERIFY(identity == identityOf(old));
        QVERIFY(renameDurably(draft, old).is(ErrorCode::Storage));
    }

    void aFolderHasOneHolderByAnyPath() {
        QVERIFY(*makePrivateFolder(path(u"a"_s)) && !*makePrivateFolder(path(u"a"_s)));
        auto first = FolderLock::take(path(u"a"_s));
        QVERIFY(*first && !*FolderLock::take(path(u"a/../a/"_s)) && *FolderLock::take(m_folder->path()));
        first->reset();
        QVERIFY(*FolderLock::take(path(u"a"_s)));
        QVERIFY(FolderLock::take(path(u"missing"_s)).is(ErrorCode::Storage));
    }

    void theTimerFiresOnce() {
        RealTimeTimer timer;
        QSignalSpy fired(&timer, &RealTimeTimer::timeout);
        timer.start(1s);
        QVERIFY(fired.wait(90'000));
        QVERIFY(!timer.hasRunOut());
    }

    void eachProfileStartsAtLoginByItself() {
        QVERIFY(setStartsAtLogin(path(u"a \"$b"_s), true) && setStartsAtLogin(path(u"c"_s), true));
        QVERIFY(setStartsAtLogin(path(u"c"_s), false));
        QVERIFY(startsAtLogin(path(u"a \"$b"_s)) && !startsAtLogin(path(u"c"_s)));
        QVERIFY(setStartsAtLogin(path(u"a \"$b"_s), false));
        QVERIFY(!startsAtLogin(path(u"a \"$b"_s)));
    }
};

} // namespace sotto::platform

QTEST_GUILESS_MAIN(sotto::platform::SystemTest)
#include "system_test.moc"
