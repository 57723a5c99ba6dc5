#include "common/protocol/invite_link.h"
#include "common/protocol/json.h"
#include "common/protocol/limits.h"
#include "common/protocol/relay.h"
#include "profiling/relay/services.h"
#include "tests/formats/wire/samples.h"
#include "tests/formats/wire/wire_session.h"
#include "tests/support/cli.h"
#include "tests/support/raw_database.h"

#include <QJsonDocument>
#include <QTest>

using namespace sotto;
using namespace sotto::test;

/// What each release stored opens whole in today's programs.
class ReleasesTest : public QObject {
    Q_OBJECT

    static QString samplePath(const QString& name) {
        QFETCH_GLOBAL(const QString, samples);
        return samples + u'/' + name;
    }

    static QByteArray bytesOf(const QString& path) {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    struct Member : Cli {
        explicit Member(const QString& userName) : Cli(userName) {
            environment.insert(u"SOTTO_PASSPHRASE"_s, SamplePassphrase);
        }
        bool takeSample() const { return copyFolder(samplePath(name), profilePath()); }
        bool moveTo(const ServerProcess& server) const { return succeeds({u"server"_s, server.address()}); }
    };

    /// A later release may add fields, and `varying` ones differ from run to run or follow a default.
    static bool holdsAll(const QJsonObject& now, const QJsonObject& then, const QStringList& varying = {}) {
        return std::ranges::all_of(then.keys(), [&](const QString& key) {
            return varying.contains(key) ? now[key].type() == then[key].type() : now[key] == then[key];
        });
    }

    static bool answersAlike(const QByteArray& now, const QByteArray& then) {
        using namespace protocol;
        const auto type = static_cast<FrameType>(then.at(FrameHeaderSize - 1));
        if (now.at(FrameHeaderSize - 1) != then.at(FrameHeaderSize - 1))
            return false;
        if (type == FrameType::Reply || type == FrameType::Event)
            return holdsAll(parseJsonObject(now.sliced(FrameHeaderSize)).value(),
                            parseJsonObject(then.sliced(FrameHeaderSize)).value(),
                            u"mark revision certificate challenge ticket key proof retention"_s.split(u' '));
        const qsizetype varying = type == FrameType::Stored ? Mark::Size : type == FrameType::Deliver ? 8 : 0;
        return now.sliced(FrameHeaderSize + varying) == then.sliced(FrameHeaderSize + varying);
    }

    static void checkHistory(const Member& member, const QString& other) {
        const auto then = Outcome{0, bytesOf(samplePath(member.name + ".history"_L1))}.objects();
        QVERIFY(then.size() >= 8);
        const QString group = then.last()["conversation"_L1].toString();
        const auto now =
            member.run({u"history"_s, other}).objects() + member.run({u"history"_s, group}).objects();
        auto next = now.begin();
        for (const QJsonObject& row : then) {
            next = std::find_if(next, now.end(), [&](const auto& one) { return holdsAll(one, row); });
            QVERIFY2(next != now.end(), QJsonDocument(row).toJson().constData());
        }
    }

    /// Release 0.1 had none.
    static void checkRoom(const Member& member) {
        for (const QJsonObject& row : Outcome{0, bytesOf(samplePath(u"room.history"_s))}.objects()) {
            const auto now = member.run({u"history"_s, row["conversation"_L1].toString()}).objects();
            QVERIFY2(std::ranges::any_of(now, [&](const auto& one) { return holdsAll(one, row); }),
                     QJsonDocument(row).toJson().constData());
        }
    }

    static void checkThatTheyCarryOn(const ServerProcess& server, const Member& ana) {
        const Member ben(u"ben"_s);
        QVERIFY(ben.takeSample() && ben.moveTo(server));
        QCOMPARE(ben.receive(), QStringList{u"Waiting in the mailbox"_s});
        QVERIFY(ana.send(ben, u"Today"_s));
        QCOMPARE(ben.receive(), QStringList{u"Today"_s});
        QCOMPARE(ana.receive(), QStringList{u"Waiting in the outbox"_s});
        QCOMPARE(ana.run({u"info"_s, u"ben"_s}).objects().value(0)["verified"_L1], true);

        const auto rows = ben.run({u"history"_s, u"ana"_s}).objects();
        const auto file =
            std::ranges::find_if(rows, [](const auto& row) { return row["type"_L1] == "file"_L1; });
        QVERIFY(file != rows.end());
        const QTemporaryDir saved;
        QVERIFY(ben.succeeds({u"save"_s, file->value("id"_L1).toString(), saved.path()}));
        QCOMPARE(bytesOf(saved.filePath(u"plain.txt"_s)), bytesOf(samplePath(u"plain.txt"_s)));
    }

    bench::PostgresService m_postgres;
    bench::NatsService m_nats;

private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<QString>("samples");
        const QDir folder(QStringLiteral(SOTTO_SOURCE_DIR "/tests/formats"));
        const QStringList releases = folder.entryList({u"[0-9]*"_s}, QDir::Dirs);
        QVERIFY(!releases.isEmpty());
        for (const QString& release : releases)
            QTest::newRow(qPrintable(release)) << folder.filePath(release);
    }

    /// Mail, files and invites expire, so the programs live one day after the recording.
    void init() {
        const auto recorded = QDateTime::fromString(
            QString::fromLatin1(bytesOf(samplePath(u"recorded-at"_s)).trimmed()), Qt::ISODate);
        QVERIFY(recorded.isValid());
        qputenv("LD_PRELOAD", SOTTO_FAKETIME);
        qputenv("FAKETIME_DONT_FAKE_MONOTONIC", "1");
        qputenv(
            "FAKETIME",
            QString::asprintf("%+lld", QDateTime::currentDateTime().secsTo(recorded.addDays(1))).toLatin1());
    }

    void profilesAndServerDataOpenAndCarryOn() {
        const Member ana(u"ana"_s);
        const Member ben(u"ben"_s);
        QVERIFY(ana.takeSample() && ben.takeSample());
        checkHistory(ana, ben.name);
        checkHistory(ben, ana.name);
        checkRoom(ana);
        ServerProcess server;
        QVERIFY(copyFolder(samplePath(u"server"_s), server.dataPath()) && server.start() &&
                ana.moveTo(server));
        checkThatTheyCarryOn(server, ana);
    }

    void aClustersDatabaseOpensAndCarriesOn() {
        const QString database = m_postgres.createDatabase();
        m_postgres.run(database, u"\\include '%1'"_s.arg(samplePath(u"cluster.sql"_s)));
        ServerProcess node;
        QVERIFY(node.start({u"--database"_s, m_postgres.url(database), u"--nats"_s, m_nats.url()}));
        const Member ana(u"ana"_s);
        QVERIFY(ana.takeSample() && ana.moveTo(node));
        checkThatTheyCarryOn(node, ana);
        checkRoom(ana);
    }

    void bothKindsOfBackupAreRestored() {
        ServerProcess server;
        QCOMPARE(server.admin({u"restore"_s, samplePath(u"server.backup"_s)}).exitCode, 0);
        QVERIFY(server.start());
        const Member ana(u"ana"_s);
        QVERIFY(ana.succeeds({u"restore"_s, samplePath(u"ana.backup"_s), u"--server"_s, server.address()}));
        checkHistory(ana, u"ben"_s);
        checkThatTheyCarryOn(server, ana);
        checkRoom(ana);
        if (const QString link = QString::fromUtf8(bytesOf(samplePath(u"recovery-link"_s))).trimmed();
            !link.isEmpty()) {
            const Member recovered(u"ana"_s);
            auto moved = protocol::InviteLink::parse(link, protocol::InviteLink::Kind::Recovery);
            QVERIFY(moved);
            moved->server = *protocol::ServerAddress::parse(server.address());
            QVERIFY(recovered.succeeds({u"join"_s, moved->toString()}));
            checkHistory(recovered, u"ben"_s);
        }
    }

    void rsaFilesDecrypt() {
        const QString key = samplePath(u"rsa/key.pem"_s);
        for (const QStringList& input : {QStringList{samplePath(u"rsa/signed.rsa"_s), u"--verify"_s, key},
                                         QStringList{samplePath(u"rsa/legacy.rsa"_s), u"--legacy"_s}}) {
            const Outcome plain =
                Program(u"sotto-rsa"_s, QStringList{u"decrypt"_s, u"-k"_s, key, u"-i"_s} + input).finish();
            QCOMPARE(plain.exitCode, 0);
            QCOMPARE(plain.out, bytesOf(samplePath(u"plain.txt"_s)));
        }
    }

    void theServerAnswersTheRecordedFramesAlikeOrRefusesTheirProtocol() {
        const QJsonArray steps = QJsonDocument::fromJson(bytesOf(samplePath(u"wire.json"_s))).array();
        QVERIFY(steps.size() > 20);
        WireSession session(samplePath({}));
        const auto helloAnswer =
            protocol::fromBase64(steps.first()["answers"_L1][0]).sliced(protocol::FrameHeaderSize);
        if (protocol::parseJsonObject(helloAnswer).value()["version"_L1] != protocol::ProtocolVersion) {
            const QString name = steps.first()["from"_L1].toString();
            session.send(name, protocol::fromBase64(steps.first()["frame"_L1]));
            QVERIFY(session.receive(name, 20s).value().contains("unsupported_version"));
            return;
        }
        for (const auto& value : steps) {
            const QJsonObject step = value.toObject();
            const QString name = step["from"_L1].toString();
            session.send(name, protocol::fromBase64(step["frame"_L1]));
            QByteArrayList expected;
            for (const auto& answer : step["answers"_L1].toArray())
                expected << protocol::fromBase64(answer);
            // Answers may overtake one another, and a later server may send more than these.
            for (QByteArrayList others; !expected.isEmpty();) {
                const auto frame = session.receive(name, 20s);
                QVERIFY2(frame, QDebug::toString(expected + others).toUtf8().constData());
                const auto match = std::ranges::find_if(
                    expected, [&](const auto& then) { return answersAlike(*frame, then); });
                if (match == expected.end())
                    others << *frame;
                else
                    expected.erase(match);
            }
        }
    }

    void dataOfANewerVersionIsRefusedUntouched() {
        const Member ana(u"ana"_s);
        const ServerProcess server;
        QVERIFY(ana.takeSample() && copyFolder(samplePath(u"server"_s), server.dataPath()));
        runSql(ana.profilePath() + "/profile.db"_L1, "PRAGMA user_version = 9999");
        runSql(server.dataPath() + "/server.db"_L1, "PRAGMA user_version = 9999");
        const QByteArray before = contentsOf(ana.profilePath()) + contentsOf(server.dataPath());

        QVERIFY(ana.run({u"history"_s, u"ben"_s}).failedWith(1, u"newer"_s));
        QVERIFY(server.admin({u"run"_s, u"--listen"_s, server.address()}).failedWith(1, u"newer"_s));
        QVERIFY(server.admin({u"users"_s}).failedWith(1, u"newer"_s));
        QVERIFY(contentsOf(ana.profilePath()) + contentsOf(server.dataPath()) == before);
    }
};

QTEST_GUILESS_MAIN(ReleasesTest)
#include "releases_test.moc"
