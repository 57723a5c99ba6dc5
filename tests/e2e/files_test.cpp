#include "common/protocol/file_requests.h"
#include "tests/support/file_office.h"

using namespace sotto;
using namespace sotto::test;

namespace {

// Large enough to be sent from its place, and to be synced once, after 32 MiB, before the link dies.
constexpr qint64 LargeSize = 40 * MiB;
constexpr qint64 LinkDiesAt = 35 * MiB;
/// A transfer that goes on needs about 8 MiB more.
constexpr qint64 LessThanStartingOver = LargeSize / 2;

/// As some backup and sync tools do, it leaves the size and the time of the last write as they were.
bool overwriteInPlace(const QString& path, const QByteArray& content) {
    const QString times = path + ".times"_L1;
    const auto copyTimes = [](const QString& from, const QString& to) {
        return Program(u"/usr/bin/touch"_s, {u"--reference"_s, from, to}).finish().exitCode == 0;
    };
    QFile file(path);
    return copyTimes(path, times) && file.open(QIODevice::ReadWrite) &&
           file.write(content) == content.size() && file.flush() && copyTimes(times, path) &&
           QFile::remove(times);
}

} // namespace

class FilesTest : public QObject {
    Q_OBJECT

    FileOffice m_office;
    const Cli& m_ana = m_office.ana;
    const Cli& m_ben = m_office.ben;
    const QByteArray m_large = randomBytes(LargeSize);

    Outcome sendFile(const QString& path) const { return m_ana.run({u"send-file"_s, u"ben"_s, path}); }
    QString sentId(const QString& path) const { return sendFile(path).values(u"id"_s).value(0); }
    QStringList saveCommand(const QString& id) const { return {u"save"_s, id, m_office.path(u"saved"_s)}; }
    QByteArray savedContent(const QString& id) const {
        return bytesOf(m_ben.run(saveCommand(id)).values(u"path"_s).value(0));
    }
    QStringList savedNames() const { return namesIn(m_office.path(u"saved"_s)); }
    QStringList receivedIds() const { return m_ben.run({u"receive"_s}).values(u"id"_s); }

    /// Returns when the program has sent all of the large file, and the server has got what it will get.
    std::unique_ptr<Program> sendIntoDeadLink(const QString& path) {
        const QSet<QString> before = m_office.onServer();
        m_office.proxy->loseAfter(LinkDiesAt);
        auto sending = m_ana.start({u"send-file"_s, u"ben"_s, path});
        const bool stalled = QTest::qWaitFor(
            [&] {
                return m_office.proxy->seen() > LargeSize &&
                       QFileInfo(m_office.newOnServer(before)).size() > LinkDiesAt - (2 * MiB);
            },
            PatienceMs);
        return stalled ? std::move(sending) : nullptr;
    }

    std::unique_ptr<Program> saveFromDeadLink(const QString& id, const QString& onServer) {
        m_office.proxy->cut();
        m_office.proxy->loseAfter(LinkDiesAt);
        auto saving = m_ben.start(saveCommand(id));
        const QString copy = m_ben.profilePath() + "/files/"_L1 + QFileInfo(onServer).fileName();
        const bool stalled =
            QTest::qWaitFor([&] { return QFileInfo(copy).size() > LinkDiesAt - (2 * MiB); }, PatienceMs);
        return stalled ? std::move(saving) : nullptr;
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(m_office.open());
        // These are the transfers that a user asks for, so none may be done ahead of them.
        QVERIFY(m_ben.succeeds({u"fetch-limit"_s, u"off"_s}));
    }
    void init() { m_office.tidy(); }

    void aFileArrivesAndIsReadableNowhereElse() {
        const QByteArray content = "The source is in the ministry. "_ba.repeated(100'000);
        const QString name = u"Überweisung März.tar.gz"_s;
        const QString id = sentId(m_office.write(name, content));

        const QList<QJsonObject> events = m_ben.run({u"receive"_s}).objects();
        QCOMPARE(events.size(), 1);
        QCOMPARE(events[0]["type"_L1].toString(), u"file"_s);
        QCOMPARE(events[0]["id"_L1].toString(), id);
        QCOMPARE(events[0]["text"_L1].toString(), name);
        QCOMPARE(m_ben.run(saveCommand(id)).values(u"path"_s), {m_office.path("saved/"_L1 + name)});
        QVERIFY(bytesOf(m_office.path("saved/"_L1 + name)) == content);

        for (const QString& folder : {m_office.server.dataPath(), m_ana.profilePath(), m_ben.profilePath()}) {
            const QByteArray stored = contentsOf(folder);
            QVERIFY(stored.size() > content.size());
            QVERIFY(!stored.contains("ministry") && !stored.contains("berweisung"));
        }
    }

    void whatCannotBeSentOrSavedIsRefusedWithTheCause() {
        const QSet<QString> before = m_office.onServer();
        QVERIFY(sendFile(m_office.path(u"missing.pdf"_s)).failedWith(1, qt_error_string(ENOENT)));
        QVERIFY(sendFile(m_office.path({})).failedWith(1, u"is a folder"_s));
#ifdef Q_OS_UNIX
        QCOMPARE(Program(u"/usr/bin/mkfifo"_s, {m_office.path(u"pipe"_s)}).finish().exitCode, 0);
        QVERIFY(sendFile(m_office.path(u"pipe"_s)).failedWith(1, u"not an ordinary file"_s));
#endif
        QCOMPARE(m_office.onServer(), before);

        QVERIFY(m_ana.send(m_ben, u"no file"_s));
        QVERIFY(m_ben.run(saveCommand(receivedIds().value(0))).failedWith(1, u"holds no file"_s));
        QVERIFY(savedNames().isEmpty());
    }

    void aChangedOrCutOffFileLeavesNoOutput() {
        const QByteArray content = randomBytes(3 * MiB);
        const QSet<QString> before = m_office.onServer();
        const QString id = sentId(m_office.write(u"tape.wav"_s, content));
        const QString stored = m_office.newOnServer(before);
        const QByteArray sealed = bytesOf(stored);

        QByteArray changed = sealed;
        changed[2 * MiB] = static_cast<char>(changed[2 * MiB] ^ 1);
        m_office.write(stored, changed);
        QVERIFY(m_ben.run(saveCommand(id)).failedWith(1, u"changed or cut off"_s));
        m_office.write(stored, sealed.chopped(protocol::FileLayout::SealedChunk));
        QVERIFY(m_ben.run(saveCommand(id)).failedWith(1, u"no longer has this file"_s));
        QVERIFY(savedNames().isEmpty());
        m_office.write(stored, sealed);
        QVERIFY(savedContent(id) == content);
    }

    void transfersGoOnAfterACutLink() {
        const QSet<QString> before = m_office.onServer();
        const auto sending = sendIntoDeadLink(m_office.write(u"film.mkv"_s, m_large));
        QVERIFY(sending);
        QVERIFY(sending->soFar().out.isEmpty());
        m_office.proxy->cut();
        const QString id = sending->finish().values(u"id"_s).value(0);
        QCOMPARE_LT(m_office.proxy->seen(), LessThanStartingOver);

        const auto saving = saveFromDeadLink(id, m_office.newOnServer(before));
        QVERIFY(saving);
        m_office.proxy->cut();
        QVERIFY(bytesOf(saving->finish().values(u"path"_s).value(0)) == m_large);
        QCOMPARE_LT(m_office.proxy->seen(), LessThanStartingOver);
        QCOMPARE_LT(contentsOf(m_ben.profilePath()).size(), LessThanStartingOver);
    }

    void transfersGoOnAfterTheProgramIsKilled() {
        receivedIds();
        const QSet<QString> before = m_office.onServer();
        const QString path = m_office.write(u"film.mkv"_s, m_large);
        const auto sending = sendIntoDeadLink(path);
        QVERIFY(sending);
        sending->kill();
        m_office.proxy->cut();
        const QString id = sentId(path);
        QCOMPARE_LT(m_office.proxy->seen(), LessThanStartingOver);
        QCOMPARE(receivedIds(), {id});

        const auto saving = saveFromDeadLink(id, m_office.newOnServer(before));
        QVERIFY(saving);
        saving->kill();
        QVERIFY(savedNames().isEmpty());
        QVERIFY(!contentsOf(m_ben.profilePath()).contains(m_large.first(32)));
        m_office.proxy->cut();
        QVERIFY(savedContent(id) == m_large);
        QCOMPARE_LT(m_office.proxy->seen(), LessThanStartingOver);
    }

    void aFetchGoesOnAfterTheProgramIsKilledAndAfterACutLink() {
        const QSet<QString> before = m_office.onServer();
        const QByteArray content = m_large.first(12 * MiB);
        const QString id = sentId(m_office.write(u"film.mkv"_s, content));
        const QString copy =
            m_ben.profilePath() + "/files/"_L1 + QFileInfo(m_office.newOnServer(before)).fileName();
        const auto limit = qScopeGuard([this] { m_ben.run({u"fetch-limit"_s, u"off"_s}); });
        QVERIFY(m_ben.succeeds({u"fetch-limit"_s, u"12M"_s}));

        std::unique_ptr<Program> receiving;
        for (const qint64 fetched : {4 * MiB, 8 * MiB}) {
            receiving.reset();
            m_office.proxy->cut();
            m_office.proxy->loseAfter((4 * MiB) + (MiB / 2));
            receiving = m_ben.start({u"receive"_s});
            QTRY_VERIFY_WITH_TIMEOUT(QFileInfo(copy).size() >= fetched, PatienceMs);
        }
        m_office.proxy->cut();
        QCOMPARE(receiving->finish().exitCode, 0);
        QCOMPARE_LT(m_office.proxy->seen(), 8 * MiB);
        m_office.proxy->loseAfter(0);
        QVERIFY(savedContent(id) == content);
    }

    void aChunkThatChangedAfterItLeftIsNotSentAgain() {
        const QSet<QString> before = m_office.onServer();
        const QString path = m_office.write(u"film.mkv"_s, m_large);
        const auto sending = sendIntoDeadLink(path);
        QVERIFY(sending);
        QVERIFY(overwriteInPlace(path, m_large.first(LinkDiesAt + MiB) + "a later cut"));
        m_office.proxy->cut();
        QVERIFY(sending->finish().failedWith(1, u"changed while it was being sent"_s));
        QCOMPARE(m_office.onServer(), before);
    }

    void aFileThatChangedBetweenTwoRunsStartsOverUnderANewId() {
        const QSet<QString> before = m_office.onServer();
        const QString path = m_office.write(u"film.mkv"_s, m_large);
        const auto sending = sendIntoDeadLink(path);
        QVERIFY(sending);
        sending->kill();
        const QString firstAttempt = m_office.newOnServer(before);
        const QByteArray second = randomBytes(LargeSize);
        QVERIFY(overwriteInPlace(path, second));
        m_office.proxy->cut();

        QVERIFY(m_ana.succeeds({u"receive"_s}));
        QVERIFY(savedContent(receivedIds().value(0)) == second);
        QVERIFY(!m_office.onServer().contains(firstAttempt));
    }

    void whatIsSentOfflineGoesWithTheNextCommandUnlessCancelled() {
        m_office.server.stop();
        for (const QString& name : {u"kept.txt"_s, u"cancelled.txt"_s}) {
            const QString path = m_office.write(name, name.toUtf8());
            QVERIFY(m_ana.run({u"--timeout"_s, u"0.2"_s, u"send-file"_s, u"ben"_s, path})
                        .failedWith(75, u"outbox"_s));
            QVERIFY(QFile::remove(path));
        }
        const Outcome waiting = m_ana.run({u"transfers"_s});
        QCOMPARE(waiting.values(u"name"_s), (QStringList{u"kept.txt"_s, u"cancelled.txt"_s}));
        QVERIFY(m_ana.succeeds({u"cancel"_s, waiting.values(u"id"_s).last()}));

        QVERIFY(m_office.server.start());
        QVERIFY(m_ana.succeeds({u"users"_s}));
        const QStringList ids = receivedIds();
        QCOMPARE(ids.size(), 1);
        QCOMPARE(savedContent(ids.first()), "kept.txt"_ba);
    }

    void deletingTheMessageRemovesTheFileEverywhere() {
        const QSet<QString> before = m_office.onServer();
        const QString id = sentId(m_office.write(u"empty"_s, {}));
        const QString fileId = QFileInfo(m_office.newOnServer(before)).fileName();
        QCOMPARE(savedContent(id), QByteArray());
        QVERIFY(namesIn(m_ben.profilePath() + "/files"_L1).contains(fileId));

        QVERIFY(m_ana.succeeds({u"delete"_s, id}));
        QCOMPARE(m_office.onServer(), before);
        QVERIFY(m_ben.succeeds({u"receive"_s}));
        for (const Cli* member : {&m_ana, &m_ben})
            QVERIFY(!namesIn(member->profilePath() + "/files"_L1).contains(fileId));
    }

    void theServersLimitsAreNamedAndNothingIsSentLater() {
        m_office.server.stop();
        m_office.write(m_office.server.dataPath() + "/server.conf"_L1,
                       "max_file_size = 2M\nfile_quota = 2M\n");
        QVERIFY(m_office.server.start());
        QVERIFY(sendFile(m_office.write(u"over"_s, randomBytes((2 * MiB) + 1)))
                    .failedWith(1, u"limit is 2 MiB"_s));
        QVERIFY(m_ben.succeeds({u"send-file"_s, u"ana"_s, m_office.write(u"fits"_s, randomBytes(2 * MiB))}));
        QVERIFY(
            m_ben.run({u"send-file"_s, u"ana"_s, m_office.write(u"more"_s, "x")}).failedWith(1, u"quota"_s));
        QVERIFY(m_ben.run({u"transfers"_s}).out.isEmpty());
    }
};

QTEST_GUILESS_MAIN(FilesTest)
#include "files_test.moc"
