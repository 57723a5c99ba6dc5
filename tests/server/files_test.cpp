#include "profiling/relay/process_meter.h"
#include "tests/server/support/blob.h"
#include "tests/support/small_disk.h"

#include <QTest>

namespace sotto::test {
namespace {

namespace op = protocol::op;

qsizetype filesOnDisk(const Office& office) {
    return QDir(office.dataFile(u"files"_s)).entryList(QDir::Files).size();
}

} // namespace

class FilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // First, because mounting may need a process with one thread.
    void aFullDiskStopsFilesBeforeMessagesAndBothRecover() {
        Office office;
        office.server.kill();
        const SmallDisk disk(office.server.dataPath());
        if (!disk.isMounted())
            QSKIP("this user can mount no file system");
        QVERIFY(office.server.start());
        const auto stop = qScopeGuard([&] { office.server.kill(); });
        const Person ana = office.member(u"ana"_s);
        RawClient client = office.loggedIn(ana);
        const Blob blob{{100 * OneChunk}};
        disk.fill(qint64{28} << 20);
        QCOMPARE(blob.upload(client), u"storage"_s);
        const QByteArray large(400000, 'x');
        int stored = 0;
        while (stored < 100 && post(client, ana, large) == SendStatus::Stored)
            ++stored;
        QVERIFY2(stored > 5 && stored < 40, qPrintable(QString::number(stored)));

        // Fetching mail makes room without anyone's help.
        QCOMPARE(office.drain(ana).size(), stored);
        QCOMPARE(post(client, ana, large, true), SendStatus::Stored);
        disk.makeRoom();
        QCOMPARE(blob.upload(client), QString());
        QVERIFY(blob.comesBackWhole(client));
    }

    void storesAndReturnsFilesInBoundedMemory() {
        const Office office;
        RawClient owner = office.loggedIn(office.member(u"ana"_s));
        RawClient reader = office.loggedIn(office.member(u"ben"_s));
        const double before = bench::residentKib(office.server.processId());
        for (const qint64 size : {qint64{0}, OneChunk, OneChunk + 1, (1500 * OneChunk) - 1}) {
            const Blob blob{{size}};
            QCOMPARE(blob.upload(owner), QString());
            QCOMPARE(blob.upload(owner), QString());
            QVERIFY(blob.comesBackWhole(reader));
            QCOMPARE(QFile(office.dataFile(u"files/"_s + blob.id.toHex())).size(), blob.layout.sealedSize());
        }
        QCOMPARE_LT(bench::peakResidentKib(office.server.processId()) - before, 45000);
        QCOMPARE(office.status().value("files"_L1).toInt(), 4);
    }

    void resumesFromWhatWasSynced() {
        Office office;
        const Person ana = office.member(u"ana"_s);
        const Blob blob{{10 * OneChunk}};
        RawClient first = office.loggedIn(ana);
        first.require(op::PutFile, blob.fields());
        QCOMPARE(blob.send(first, 0, 3).value("chunks"_L1).toInt(), 3);
        first.tls.queue(blob.frame(3));
        QCOMPARE(errorOf(first.ask(op::GetFile, blob.fields())), u"unknown_file"_s);

        RawClient second = office.loggedIn(ana);
        QCOMPARE(second.require(op::PutFile, blob.fields()).value("chunks"_L1).toInt(), 3);
        QCOMPARE(errorOf(blob.send(first, 4, 10)), u"unknown_file"_s);
        QCOMPARE(blob.send(second, 3, 6).value("chunks"_L1).toInt(), 6);

        office.server.kill();
        QVERIFY(office.server.start());
        RawClient third = office.loggedIn(ana);
        QCOMPARE(third.require(op::PutFile, blob.fields()).value("chunks"_L1).toInt(), 6);
        QCOMPARE(blob.send(third, 6, 10).value("chunks"_L1).toInt(), 10);
        QVERIFY(blob.comesBackWhole(third));
    }

    void onlyTheOwnerWritesOrDeletes() {
        const Office office;
        RawClient owner = office.loggedIn(office.member(u"ana"_s));
        RawClient other = office.loggedIn(office.member(u"ben"_s));
        const Blob blob{{2 * OneChunk}};
        owner.require(op::PutFile, blob.fields());
        QCOMPARE(blob.upload(other), u"unknown_file"_s);
        QCOMPARE(errorOf(blob.send(other, 0, 2)), u"unknown_file"_s);
        other.require(op::DeleteFile, blob.fields());
        QCOMPARE(errorOf(blob.send(owner, 0, 2)), QString());
        QCOMPARE((Blob{{5}, blob.id}.upload(owner)), u"unknown_file"_s);
        owner.tls.queue(protocol::ChunkFrame{blob.id, 0, QByteArray(OneChunk + 16, '?')}.encode());
        QVERIFY(blob.comesBackWhole(owner));

        QCOMPARE(errorOf(other.ask(op::GetFile, blob.fields(2))), u"malformed"_s);
        QCOMPARE(errorOf(other.ask(op::GetFile, blob.fields(0, 17))), u"malformed"_s);
        owner.require(op::DeleteFile, blob.fields());
        QCOMPARE(errorOf(other.ask(op::GetFile, blob.fields())), u"unknown_file"_s);
        QCOMPARE(filesOnDisk(office), 0);
    }

    void aChunkOutOfPlaceClosesTheConnection() {
        const Office office;
        const Person ana = office.member(u"ana"_s);
        const Blob blob{{2 * OneChunk}};
        const Blob longer{{3 * OneChunk}, blob.id};
        for (const QByteArray& wrong : {blob.frame(1), Blob{{5}, blob.id}.frame(0),
                                        QByteArray(blob.frame(0) + blob.frame(1) + longer.frame(2))}) {
            RawClient client = office.loggedIn(ana);
            client.require(op::PutFile, blob.fields());
            client.tls.queue(wrong);
            QVERIFY(client.awaitClose());
        }
    }

    void keepsToItsLimits() {
        constexpr qint64 Mebibyte = 16 * OneChunk;
        const Office office("max_file_size = 1M\nfile_quota = 2M\nfile_retention = 2h\n");
        RawClient client = office.loggedIn(office.member(u"ana"_s));
        const QJsonObject limits = client.require(op::FileLimits);
        QCOMPARE(limits["max_size"_L1].toInteger(), Mebibyte);
        QCOMPARE(limits["quota"_L1].toInteger(), 2 * Mebibyte);
        QCOMPARE(limits["retention"_L1].toInteger(), 7200);

        QCOMPARE(Blob{{Mebibyte + 1}}.upload(client), u"file_too_large"_s);
        const Blob unfinished{{Mebibyte}};
        client.require(op::PutFile, unfinished.fields());
        QCOMPARE(Blob{{Mebibyte}}.upload(client), QString());
        QCOMPARE(Blob{{1}}.upload(client), u"file_quota"_s);
        client.require(op::DeleteFile, unfinished.fields());
        for (qsizetype open = 0; open < protocol::MaxOpenUploads; ++open)
            client.require(op::PutFile, Blob{{1}}.fields());
        QCOMPARE(Blob{{1}}.upload(client), u"rate_limited"_s);
    }

    void backupsHoldFilesAndRemovalCanDeleteThem() {
        Office office;
        const Person ana = office.member(u"ana"_s);
        const Person ben = office.member(u"ben"_s);
        const Blob whole{{(40 * OneChunk) + 7}};
        const Blob half{{4 * OneChunk}};
        RawClient client = office.loggedIn(ana);
        QCOMPARE(whole.upload(client), QString());
        client = office.loggedIn(ben);
        client.require(op::PutFile, half.fields());
        QCOMPARE(half.send(client, 0, 2).value("chunks"_L1).toInt(), 2);

        const QString backup = office.scratchFile(u"backup"_s);
        QCOMPARE(office.server.admin({u"backup"_s, backup}).exitCode, 0);
        office.server.kill();
        QVERIFY(QDir(office.server.dataPath()).removeRecursively());
        QCOMPARE(office.server.admin({u"restore"_s, backup}).exitCode, 0);
        QVERIFY(office.server.start());
        client = office.loggedIn(ben);
        QVERIFY(whole.comesBackWhole(client));
        QCOMPARE(half.upload(client), QString());
        QVERIFY(half.comesBackWhole(client));

        QCOMPARE(office.server.admin({u"remove"_s, u"ana"_s, u"--files"_s}).exitCode, 0);
        QCOMPARE(filesOnDisk(office), 1);
        office.server.kill();
        QCOMPARE(office.server.admin({u"remove"_s, u"ben"_s, u"--files"_s}).exitCode, 0);
        QCOMPARE(filesOnDisk(office), 0);
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::FilesTest)
#include "files_test.moc"
