#include "client/core/api/files.h"
#include "client/core/net/session.h"
#include "client/core/transfer/file_carrier.h"
#include "client/core/transfer/file_name.h"
#include "client/core/transfer/image_size.h"
#include "client/core/transfer/tag_log.h"
#include "tests/client/core/live_client.h"
#include "tests/support/file_office.h"
#include "tests/support/small_disk.h"

#include <QUuid>

#include <fstream>

using namespace sotto;
using namespace sotto::test;
using core::Transfer;

namespace {

/// Its state once it has ended or stopped.
Transfer outcomeOf(const LiveClient& client, const Result<core::TransferId>& id) {
    Transfer last;
    const QObject listener;
    QObject::connect(&client->files(), &core::Files::transferChanged, &listener,
                     [&](const Transfer& transfer) {
                         if (transfer.id == *id)
                             last = transfer;
                     });
    std::ignore = QTest::qWaitFor([&] { return last.state > Transfer::State::Running; }, PatienceMs);
    return last;
}

/// What `start` passes to its callback.
template <typename T>
Result<T> awaited(const std::function<void(core::Callback<T>)>& start) {
    const auto result = std::make_shared<std::optional<Result<T>>>();
    start([result](const Result<T>& outcome) { *result = outcome; });
    return QTest::qWaitFor([&] { return result->has_value(); }, PatienceMs) ? **result
                                                                            : ErrorCode::Unreachable;
}

Result<QByteArray> fetched(const LiveClient& client, const QString& message) {
    return awaited<QByteArray>([&](const auto& done) { client->files().fetch(message, done); });
}

} // namespace

class TransfersTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_smallFolder;
    SmallDisk m_smallDisk{m_smallFolder.path()};
    FileOffice m_office;
    std::optional<LiveClient> m_ana;
    std::optional<LiveClient> m_ben;

    /// The id of its message, once Ben has that.
    QString delivered(const Result<core::TransferId>& upload) {
        const QString id = outcomeOf(*m_ana, upload).message;
        const auto arrived = [&] { return static_cast<bool>((*m_ben)->conversations().find(id)); };
        return !id.isEmpty() && QTest::qWaitFor(arrived, PatienceMs) ? id : QString();
    }
    QString pasted(const QString& name, const QByteArray& content) {
        return delivered((*m_ana)->files().sendBytes(u"ben"_s, name, content));
    }
    Transfer saved(const QString& message, const QString& folder) {
        return outcomeOf(*m_ben, (*m_ben)->files().save(message, folder));
    }
    /// Returns when some of it has left.
    Result<core::TransferId> sendIntoDeadLink(const QString& path) {
        m_office.proxy->loseAfter(MiB);
        auto id = (*m_ana)->files().send(u"ben"_s, path);
        const bool left = QTest::qWaitFor([&] { return m_office.proxy->seen() > 2 * MiB; }, PatienceMs);
        return left ? id : ErrorCode::Unreachable;
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(m_office.open());
        QVERIFY(m_ana.emplace(m_office.ana).settle() && m_ben.emplace(m_office.ben).settle());
    }
    void init() {
        m_office.tidy();
        for (const auto* client : {&m_ana, &m_ben}) {
            (**client)->session().fail({ErrorCode::Disconnected, {}});
            (**client)->connectivity().retryNow();
        }
    }

    void namesBecomeSafeAndKeepTheirExtension_data() {
        QTest::addColumn<QString>("offered");
        QTest::addColumn<int>("copy");
        QTest::addColumn<QString>("name");
        const QString odd = u"-rf <b> & \"co\": 50%? \U0001F600 שלום.txt"_s;
        QTest::newRow("odd and harmless") << odd << 1 << odd;
        QTest::newRow("absolute") << u"/etc/passwd"_s << 1 << u"passwd"_s;
        QTest::newRow("backslashes") << uR"(C:\up\x.doc)"_s << 1 << u"C:_up_x.doc"_s;
        QTest::newRow("parent") << u"a/.."_s << 1 << u"file"_s;
        QTest::newRow("empty") << QString() << 2 << u"file (2)"_s;
        QTest::newRow("hidden") << u".profile"_s << 1 << u"_.profile"_s;
        QTest::newRow("controls") << u"a\n\0\x1b[2J.log"_s << 1 << u"a___[2J.log"_s;
        QTest::newRow("reversed") << u"a\u202Egpj.exe"_s << 1 << u"a_gpj.exe"_s;
        QTest::newRow("archive") << u"v1.2.tar.gz"_s << 3 << u"v1.2 (3).tar.gz"_s;
        QTest::newRow("longest") << u"a"_s.repeated(251) + ".pdf"_L1 << 1 << u"a"_s.repeated(251) + ".pdf"_L1;
        QTest::newRow("longest, again")
            << u"a"_s.repeated(251) + ".pdf"_L1 << 2 << u"a"_s.repeated(247) + " (2).pdf"_L1;
        QTest::newRow("longest on NTFS")
            << u"\U0001F600"_s.repeated(125) + ".jpeg"_L1 << 1 << u"\U0001F600"_s.repeated(62) + ".jpeg"_L1;
    }
    void namesBecomeSafeAndKeepTheirExtension() {
        QFETCH(QString, offered);
        QFETCH(int, copy);
        QTEST(core::safeFileName(offered, copy, {.ofWindows = false}), "name");
    }

    void namesAreSafeOnWindows_data() {
        QTest::addColumn<QString>("offered");
        QTest::addColumn<QString>("name");
        const auto row = [](const QString& offered, const QString& name) {
            QTest::newRow(offered.left(30).toUtf8().constData()) << offered << name;
        };
        row(u"12:30 \"why?\".txt"_s, u"12_30 _why__.txt"_s);
        row(u"a:b"_s, u"a_b"_s);
        row(u"x."_s, u"x_"_s);
        row(u"run.exe "_s, u"run.exe_"_s);
        row(u"CON"_s, u"_CON"_s);
        row(u"nul .tar.gz"_s, u"_nul .tar.gz"_s);
        row(u"Com¹.txt"_s, u"_Com¹.txt"_s);
        row(u"conout$"_s, u"_conout$"_s);
        row(u"contract.pdf"_s, u"contract.pdf"_s);
        row(u"Desktop.ini"_s, u"_Desktop.ini"_s);
        row(u"photo.jpg.LNK"_s, u"photo.jpg.LNK.download"_s);
        row(u"a.searchConnector-ms"_s, u"a.searchConnector-ms.download"_s);
        row(u"a"_s.repeated(251) + ".url"_L1 + u"b"_s.repeated(30), u"a"_s.repeated(251) + ".ur_"_L1);
    }
    void namesAreSafeOnWindows() {
        QFETCH(QString, offered);
        QTEST(core::safeFileName(offered, 1, {.ofWindows = true}), "name");
    }

    void aSavedFileStaysInItsFolderAndReplacesNothing() {
        const QString folder = m_office.path(u"a/b"_s);
        QVERIFY(QDir().mkpath(folder));
        m_office.write(u"a/b/outside.txt"_s, "mine");
        QVERIFY(QFile::link(m_office.path(u"target"_s), folder + "/outside (2).txt"_L1));

        const Transfer transfer = saved(pasted(u"../../outside.txt"_s, "theirs"), folder);
        QCOMPARE(transfer.path, folder + "/outside (3).txt"_L1);
        QCOMPARE(bytesOf(transfer.path), "theirs"_ba);
        QCOMPARE(bytesOf(folder + "/outside.txt"_L1), "mine"_ba);
        QCOMPARE(namesIn(m_office.path({})), {u"a"_s});
    }

    void aNameThatIsNotUtf8CanBeSent() {
        const QByteArray path = QFile::encodeName(m_office.path({})) + "/caf\xe9.txt";
        std::ofstream(path.toStdString()) << "menu";
        const QString id = delivered((*m_ana)->files().send(u"ben"_s, QFile::decodeName(path)));
        QCOMPARE(std::remove(path.constData()), 0);
        const Transfer transfer = saved(id, m_office.path(u"saved"_s));
        QCOMPARE(QFileInfo(transfer.path).fileName(), u"caf\uFFFD.txt"_s);
        QCOMPARE(bytesOf(transfer.path), "menu"_ba);
    }

    void imageHeadersGiveTheSize() {
        const QByteArray jpeg = QByteArray::fromHex("ffd8 ffe10006ffc00000 ffc2000b08 01e0 0280 01011100");
        QCOMPARE(core::imageSize(jpeg), QSize(640, 480));
        QCOMPARE(core::imageSize("GIF89a" + QByteArray::fromHex("8002 e001")), QSize(640, 480));
        for (qsizetype length = 0; length < jpeg.size(); ++length)
            QCOMPARE(core::imageSize(jpeg.first(length)), QSize(0, 0));
    }

    void aPreviewIsFetchedOnceAndKeptSealed() {
        const QByteArray image =
            QByteArray::fromHex(
                "89504e470d0a1a0a 0000000d49484452 00000280 000001e0 0802000000 00000000 0020000049444154") +
            randomBytes((2 * MiB) + 4) + QByteArray::fromHex("0000000049454e44ae426082");
        const QString id = pasted(u"pasted.png"_s, image);
        const e2ee::FileBody file = *(*m_ben)->conversations().find(id)->file;
        QCOMPARE(QSize(file.width, file.height), QSize(640, 480));
        QVERIFY(*fetched(*m_ben, id) == image);

        m_office.proxy->loseAfter(0);
        QVERIFY(*fetched(*m_ben, id) == image && *fetched(*m_ana, id) == image);
        QVERIFY(!contentsOf(m_office.ben.profilePath()).contains(image.last(32)));
    }

    void chatAndSmallFilesPassALargeOneWhichCanBeCancelled() {
        const QSet<QString> before = m_office.onServer();
        const auto large = sendIntoDeadLink(m_office.write(u"large"_s, randomBytes(core::SmallFileSize + 1)));
        QVERIFY(large);
        const QString partial = m_office.newOnServer(before);
        QVERIFY(m_ana->send(m_office.ben, u"meanwhile"_s));
        QTRY_COMPARE_WITH_TIMEOUT(m_ben->last(m_office.ana).text, u"meanwhile"_s, PatienceMs);
        QVERIFY(!pasted(u"small"_s, "quick").isEmpty());
        QCOMPARE((*m_ana)->files().transfers().size(), 1);
        QVERIFY((*m_ana)->files().transfers().first().done > 0);

        QVERIFY(QFile::exists(partial) && (*m_ana)->files().cancel(*large));
        QVERIFY((*m_ana)->files().transfers().isEmpty());
        QTRY_VERIFY_WITH_TIMEOUT(!QFile::exists(partial), PatienceMs);
        QVERIFY(namesIn(m_office.ana.profilePath() + "/files"_L1)
                    .filter(QFileInfo(partial).fileName())
                    .isEmpty());
    }

    void anUploadWhoseFileChangedStopsUntilItIsResumed() {
        const auto upload =
            sendIntoDeadLink(m_office.write(u"large"_s, randomBytes(core::SmallFileSize + 1)));
        QVERIFY(upload);
        const QByteArray second = randomBytes(core::SmallFileSize + 2);
        m_office.write(u"large"_s, second);
        m_office.proxy->cut();
        const Transfer stopped = outcomeOf(*m_ana, upload);
        QVERIFY(stopped.state == Transfer::State::Stopped && stopped.cause->code == ErrorCode::FileChanged);

        m_ana.reset();
        QVERIFY(m_ana.emplace(m_office.ana).settle());
        QVERIFY((*m_ana)->files().transfers().value(0).state == Transfer::State::Stopped);
        QVERIFY((*m_ana)->files().resume(*upload));
        const QString id = delivered(upload);
        QVERIFY(fetched(*m_ben, id).is(ErrorCode::FileTooLarge));
        QVERIFY(bytesOf(saved(id, m_office.path(u"saved"_s)).path) == second);
    }

    void aSaveOntoAFullDiskLeavesNothingAndCanBeResumed() {
        if (!m_smallDisk.isMounted())
            QSKIP("This user cannot mount a small disk.");
        const QByteArray content = randomBytes(2 * MiB);
        const QString id = pasted(u"tape.wav"_s, content);
        const QString folder = m_smallFolder.filePath(u"saved"_s);
        m_smallDisk.fill(MiB);
        const Transfer stopped = saved(id, folder);
        QVERIFY(stopped.state == Transfer::State::Stopped &&
                stopped.cause->code == ErrorCode::FileUnwritable);
        QVERIFY(namesIn(folder).isEmpty());

        m_smallDisk.makeRoom();
        QVERIFY((*m_ben)->files().resume(stopped.id));
        QVERIFY(bytesOf(outcomeOf(*m_ben, stopped.id).path) == content);
    }

    void aMissingFileIsAskedForDuringMonthsAndNoLonger() {
        core::Files& files = (*m_ben)->files();
        files.setFetching(core::Fetching::Off);
        const auto hideNew = [this](const QString& name) {
            const QSet<QString> before = m_office.onServer();
            const QString id = pasted(name, "late");
            const QString stored = m_office.newOnServer(before);
            return std::pair(id, QFile::rename(stored, m_office.path(name)) ? stored : QString());
        };
        const auto [early, earlyPlace] = hideNew(u"early"_s);
        const auto [late, latePlace] = hideNew(u"late"_s);
        const auto walks = [&](int count) {
            for (; count > 0; --count) {
                m_ben->clockError += std::chrono::days(7);
                files.setFetching(core::Fetching::Awaited);
                QTRY_VERIFY_WITH_TIMEOUT(files.isIdle(), PatienceMs);
            }
        };

        walks(25);
        QVERIFY(files.status(early)->gone && QFile::rename(m_office.path(u"early"_s), earlyPlace));
        walks(1);
        QVERIFY(files.isKept(early) && QFile::rename(m_office.path(u"late"_s), latePlace));
        walks(2);
        QVERIFY(!files.isKept(late));
        QCOMPARE(*fetched(*m_ben, late), "late"_ba);
        QVERIFY(files.isKept(late) && !files.status(late)->gone);
        m_ben->clockError = {};
    }

    void aTagLogFromBeforeAPowerCutIsNotTrusted() {
        const QString path = m_office.path(u"tags"_s);
        const QByteArray tag = randomBytes(16);
        QVERIFY(core::TagLog::create(path, {}));
        QByteArray whileOpen;
        {
            const auto log = core::TagLog::open(path, {});
            QVERIFY(*(*log)->admit(0, tag));
            whileOpen = bytesOf(path);
        }
        {
            const auto log = core::TagLog::open(path, {});
            QVERIFY(*(*log)->admit(0, tag) && !*(*log)->admit(0, randomBytes(16)));
        }
        const QByteArray boot = QUuid::fromString(QLatin1StringView(QSysInfo::bootUniqueId())).toRfc4122();
        m_office.write(path, whileOpen.replace(boot, QUuid::createUuid().toRfc4122()));
        QVERIFY(core::TagLog::open(path, {}).is(ErrorCode::Damaged));
    }

    void aCarrierNeedsNoProfileAndBelievesNoOffer() {
        m_ana.reset();
        const auto crypto = *crypto::Provider::create();
        const SystemClock clock;
        const auto profile = *store::Profile::open(crypto, m_office.ana.profilePath() + "/profile.db"_L1,
                                                   SecretBytes::fromPassphrase(Passphrase));
        const auto account = *profile->read(
            [&](store::Transaction<> tx) -> Result<core::Account> { return core::Account::load(tx); });
        core::FileCarrier carrier({crypto, clock}, account);
        const QByteArray content = randomBytes(200'000);
        const auto file = awaited<e2ee::FileBody>(
            [&](const auto& done) { carrier.upload(m_office.write(u"history"_s, content), done); });
        QVERIFY(file);
        const QString target = m_office.path(u"got/.history"_s);
        const auto download = [&](const e2ee::FileBody& offer) {
            return awaited<std::monostate>([&](const auto& done) { carrier.download(offer, target, done); });
        };

        std::array<e2ee::FileBody, 6> lies;
        lies.fill(*file);
        lies[0].sha256 = crypto.sha256({"other content"});
        lies[1].key = randomBytes(32);
        lies[2].key.chop(1);
        lies[3].size -= 1;
        lies[4].size = 64 * MiB;
        lies[5].size = -1;
        for (const e2ee::FileBody& offer : lies) {
            QVERIFY(download(offer).is(ErrorCode::FileDamaged));
            QVERIFY(namesIn(m_office.path(u"got"_s)).isEmpty());
        }
        QVERIFY(download({.key = file->key}).is(ErrorCode::UnknownFile));
        QVERIFY(download(*file));
        QVERIFY(bytesOf(target) == content);
    }
};

QTEST_GUILESS_MAIN(TransfersTest)
#include "transfers_test.moc"
