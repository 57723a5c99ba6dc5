// A cluster's files in a real S3 store.

#include "server/storage/s3/bucket_address.h"
#include "tests/server/cluster/campus.h"
#include "tests/server/support/blob.h"
#include "tests/support/cli.h"

#include <QRegularExpression>

#include <ranges>

namespace sotto::test {

class BucketTest : public QObject {
    Q_OBJECT

    Services m_services;
    std::optional<bench::S3Service> m_s3;
    /// Of this case. The database's name is also that of its folder in the bucket.
    QString m_database;

    QStringList s3Option() const { return {u"--s3"_s, m_s3->url(m_database)}; }
    QStringList urls() const { return m_services.urls(m_database) + s3Option(); }
    /// Without the one that marks the cluster's folder.
    QStringList parts() const {
        return m_s3->objects(m_database).filter(QRegularExpression(u"/[0-9a-f]{32}$"_s));
    }
    QByteArray sql(const QString& statement) const { return m_services.postgres.run(m_database, statement); }

    static Outcome run(const ServerProcess& server, const QStringList& options) {
        return server.admin(QStringList{u"run"_s, u"--listen"_s, u"127.0.0.1:0"_s} + options);
    }

private Q_SLOTS:
    void initTestCase() {
        if (!bench::S3Service::isInstalled())
            QSKIP("MinIO is missing. Install micromamba, and run scripts/setup.");
        m_s3.emplace(bench::Service::Transport::Tls);
    }

    void init() { m_database = m_services.postgres.createDatabase(); }

    void aUrlIsReadAsItIsPasted() {
        const auto address = server::BucketAddress::parse(
                                 u"https://AKIA1:a/b+c%40@s3.example.org/files/desk/?region=eu-west-1"_s)
                                 .value();
        QCOMPARE(
            (QStringList{address.url, address.keyId, address.secret, address.region}),
            (QStringList{u"https://s3.example.org/files/desk"_s, u"AKIA1"_s, u"a/b+c@"_s, u"eu-west-1"_s}));
        for (const char* unfit : {"https://host/files", "ftp://a:b@host/files", "https://a:b@host/../x",
                                  "https://a:b@host/files?x=1"})
            QVERIFY2(!server::BucketAddress::parse(QString::fromLatin1(unfit)), unfit);
    }

    void aFileResumesOnAnotherNodeAndLeavesNothingWhenDeleted() {
        Branch east(urls());
        const Branch west(urls());
        const Person ana = east.member(u"ana"_s);
        const Blob blob{{(200 * OneChunk) + 7}};
        RawClient first = east.loggedIn(ana);
        first.require(op::PutFile, blob.fields());
        QCOMPARE(blob.send(first, 0, 70).value("chunks"_L1), 70);
        for (qint64 index = 70; index < 150; ++index)
            first.tls.queue(blob.frame(index));
        first.require(op::FileLimits);
        SOON(parts().size() == 3);
        east.server.kill();

        RawClient second = west.loggedIn(ana);
        QCOMPARE(second.require(op::PutFile, blob.fields()).value("chunks"_L1), 70);
        QCOMPARE(parts().size(), 2);
        QCOMPARE(blob.upload(second), QString());
        QVERIFY(east.server.start());
        first = east.loggedIn(ana);
        QVERIFY(blob.comesBackWhole(first) && blob.comesBackWhole(second));
        second.require(op::GetFile, blob.fields(63, 9));
        QCOMPARE(second.chunks.at(8), blob.frame(71).sliced(protocol::FrameHeaderSize));
        QCOMPARE(sql(u"SELECT count(*) FROM chunks"_s), "0");

        first.require(op::DeleteFile, blob.fields());
        QCOMPARE(parts(), QStringList());
        QCOMPARE(errorOf(second.ask(op::GetFile, blob.fields())), u"unknown_file"_s);
    }

    void ofTwoUploadsOfOneFileOnlyOneCounts() {
        const Branch east(urls());
        const Branch west(urls());
        const Person ana = east.member(u"ana"_s);
        const Blob blob{{10 * OneChunk}};
        RawClient stale = east.loggedIn(ana);
        RawClient fresh = west.loggedIn(ana);
        stale.require(op::PutFile, blob.fields());
        fresh.require(op::PutFile, blob.fields());
        QCOMPARE(blob.send(fresh, 0, 6).value("chunks"_L1), 6);
        QCOMPARE(errorOf(blob.send(stale, 0, 2)), u"storage"_s);
        QCOMPARE(blob.send(fresh, 6, 10).value("chunks"_L1), 10);
        QVERIFY(blob.comesBackWhole(stale));
    }

    void anUploadStoresNothingUnderTheRecordOfASmallerFile() {
        const Branch east(urls());
        const Branch west(urls());
        const Person ana = east.member(u"ana"_s);
        const Blob large{{100 * OneChunk}};
        RawClient stale = east.loggedIn(ana);
        RawClient fresh = west.loggedIn(ana);
        stale.require(op::PutFile, large.fields());
        fresh.require(op::DeleteFile, large.fields());
        QCOMPARE((Blob{{0}, large.id}.upload(fresh)), QString());
        QCOMPARE(errorOf(large.send(stale, 0, 100)), u"storage"_s);
        QCOMPARE(parts().size(), 1);
    }

    void moreTransfersThanItsMemoryHoldsAllArrive() {
        const Branch node(urls());
        const Person ana = node.member(u"ana"_s);
        std::vector<Blob> blobs;
        std::deque<RawClient> clients;
        for (int index = 0; index < 28; ++index) {
            if (index % protocol::MaxOpenUploads == 0)
                clients.push_back(node.loggedIn(ana));
            const Blob& blob = blobs.emplace_back(Blob{{41 * OneChunk}});
            clients.back().require(op::PutFile, blob.fields());
            for (qint64 chunk = 0; chunk < 40; ++chunk)
                clients.back().tls.queue(blob.frame(chunk));
            clients.back().require(op::FileLimits);
        }
        SOON(!parts().isEmpty());
        for (std::size_t index = 0; index < blobs.size(); ++index)
            QCOMPARE(blobs[index].send(clients[index / protocol::MaxOpenUploads], 40, 41).value("chunks"_L1),
                     41);
        RawClient& reader = clients.front();
        for (const Blob& blob : blobs)
            reader.require(op::GetFile, blob.fields(0, 1));
        reader.chunks.clear();
        for (const Blob& blob : blobs | std::views::reverse)
            QVERIFY(blob.comesBackWhole(reader));
    }

    void withoutS3FilesWaitAndMessagesGoOn() {
        Branch node(urls());
        const Person ana = node.member(u"ana"_s);
        RawClient client = node.loggedIn(ana);
        const Blob kept{{3}};
        const Blob deleted{{3}};
        const Blob late{{2 * OneChunk}};
        QCOMPARE(kept.upload(client) + deleted.upload(client), QString());
        m_s3->stop(SIGKILL);
        QCOMPARE(late.upload(client), u"storage"_s);
        QCOMPARE(errorOf(client.ask(op::GetFile, kept.fields())), u"storage"_s);
        QCOMPARE(errorOf(client.ask(op::DeleteFile, deleted.fields())), u"storage"_s);
        QCOMPARE(post(client, ana, "note"), SendStatus::Stored);
        QVERIFY(node.server.admin({u"check"_s}).out.contains("problem  Cannot use S3"));
        node.server.stop();
        QVERIFY(node.server.start());

        m_s3->start();
        client = node.loggedIn(ana);
        QCOMPARE(late.upload(client), QString());
        QVERIFY(kept.comesBackWhole(client) && late.comesBackWhole(client));
        node.server.stop();
        QVERIFY(node.server.start());
        SOON(parts().size() == 2);
        QVERIFY(!node.server.log().contains("s3cret"));
    }

    void aLostObjectIsFoundByCheckAndSparesTheOthers() {
        const Branch node(urls());
        RawClient client = node.loggedIn(node.member(u"ana"_s));
        const Blob lost{{3}};
        const Blob kept{{3}};
        QCOMPARE(lost.upload(client), QString());
        const QString object = parts().value(0);
        QCOMPARE(kept.upload(client), QString());
        QVERIFY(node.server.admin({u"check"_s}).out.contains("Objects looked for and found: 2."));
        QVERIFY(QDir(object).removeRecursively());
        const Outcome checked = node.server.admin({u"check"_s});
        QVERIFY2(checked.exitCode == 1 && checked.out.contains("S3 lacks 1 of 2"), checked.out.constData());
        QCOMPARE(errorOf(client.ask(op::GetFile, lost.fields())), u"unknown_file"_s);
        QVERIFY(kept.comesBackWhole(client));
        const Outcome saved = node.server.admin({u"backup"_s, node.scratchFile(u"backup"_s)});
        QVERIFY2(saved.exitCode == 0 && saved.err.contains("are not in the backup: 1."),
                 saved.err.constData());
    }

    void aNodeWithAnotherViewOfTheFilesIsRefused() {
        const QStringList others = m_services.urls(m_database);
        const auto with = [&](const QString& url) {
            return run(ServerProcess(), others + QStringList{u"--s3"_s, url});
        };
        const QString wrongKey = m_s3->url(m_database).replace(u"s3cret"_s, u"s3cretX"_s);
        QVERIFY(with(wrongKey).failedWith(1, u"SignatureDoesNotMatch"_s));
        const Branch node(urls());
        QVERIFY(run(ServerProcess(), others).failedWith(1, u"keeps its files in S3"_s));
        QVERIFY(with(m_s3->url(u"elsewhere"_s)).failedWith(1, u"There is no folder"_s));
        QVERIFY(with(m_s3->url().replace(u"/files/"_s, u"/other/"_s)).failedWith(1, u"NoSuchBucket"_s));
        QVERIFY(with(m_s3->url(m_database).section(u'?', 0, 0)).failedWith(1, u"certificate"_s));
        QVERIFY(with(u"s3://files"_s).failedWith(2, u"KEY:SECRET@HOST"_s));
        const Outcome misplaced = run(ServerProcess(), {u"--host"_s, wrongKey});
        QVERIFY(misplaced.exitCode == 2 && !misplaced.err.contains("s3cret") &&
                !with(wrongKey).err.contains("s3cret"));
    }

    void aClustersFilesMoveOutOfPostgresEvenIfThatIsCutOff() {
        Branch node(m_services.urls(m_database));
        const Person ana = node.member(u"ana"_s);
        RawClient client = node.loggedIn(ana);
        const std::array blobs{Blob{{0}}, Blob{{65 * OneChunk}}, Blob{{OneChunk + 1}}};
        const Blob unfinished{{5 * OneChunk}};
        for (const Blob& blob : blobs)
            QCOMPARE(blob.upload(client), QString());
        client.require(op::PutFile, unfinished.fields());
        unfinished.send(client, 0, 2);
        const QStringList migrate = QStringList{u"migrate"_s} + s3Option();
        QVERIFY(node.server.admin(migrate).failedWith(1, u"Stop them all"_s));
        node.server.stop();
        QVERIFY(run(node.server, s3Option()).failedWith(1, u"sotto-server migrate --s3"_s));

        sql(u"ALTER TABLE parts ADD CONSTRAINT cut CHECK (first = 0)"_s);
        QCOMPARE(node.server.admin(migrate).exitCode, 1);
        QVERIFY(run(node.server, s3Option()).failedWith(1, u"have not all been moved"_s));
        sql(u"ALTER TABLE parts DROP CONSTRAINT cut"_s);
        QCOMPARE(node.server.admin(migrate).exitCode, 0);
        QCOMPARE(sql(u"SELECT pg_relation_size('chunks')"_s), "0");
        QCOMPARE(parts().size(), 5);

        QVERIFY(node.server.start());
        client = node.loggedIn(ana);
        QCOMPARE(client.require(op::PutFile, unfinished.fields()).value("chunks"_L1), 2);
        QCOMPARE(unfinished.upload(client), QString());
        for (const Blob& blob : {blobs[0], blobs[1], blobs[2], unfinished})
            QVERIFY(blob.comesBackWhole(client));
    }

    void aRealFileSurvivesMigrationBackupAndBothKindsOfRestore() {
        Office single;
        const Cli ana(u"ana"_s);
        const Cli ben(u"ben"_s);
        QVERIFY(ana.join(single.server.invite()) && ben.join(single.server.invite()) && ana.befriend(ben));
        const Person cy = single.member(u"cy"_s);
        QByteArray content(5'000'000, Qt::Uninitialized);
        testCrypto().random(mutableBytes(content));
        QFile source(single.scratchFile(u"report.bin"_s));
        QVERIFY(source.open(QIODevice::WriteOnly) && source.write(content) == content.size() &&
                source.flush());
        const QString id = ana.run({u"send-file"_s, ben.name, source.fileName()}).values(u"id"_s).value(0);
        single.server.stop();
        QCOMPARE(single.server.admin(QStringList{u"migrate"_s} + urls()).exitCode, 0);
        QCOMPARE(parts().size(), 2);
        QVERIFY(single.server.start());
        const Blob blob{{66 * OneChunk}};
        RawClient client = single.loggedIn(cy);
        QCOMPARE(blob.upload(client), QString());
        const QString backup = single.scratchFile(u"backup"_s);
        QCOMPARE(single.server.admin({u"backup"_s, backup}).exitCode, 0);
        single.server.stop();

        ServerProcess alone;
        ServerProcess node;
        QCOMPARE(alone.admin({u"restore"_s, backup}).exitCode, 0);
        QCOMPARE(node.admin(QStringList{u"restore"_s, backup} +
                            m_services.urls(m_services.postgres.createDatabase()) + s3Option())
                     .exitCode,
                 0);
        QCOMPARE(parts().size(), 8);
        for (ServerProcess* restored : {&alone, &node}) {
            QVERIFY(restored->start());
            client = RawClient(restored->port(), cy.credential());
            client.logIn();
            QVERIFY(blob.comesBackWhole(client));
        }
        QVERIFY(ben.succeeds({u"server"_s, node.address()}) &&
                ben.succeeds({u"save"_s, id, single.scratchFile(u"saved"_s)}));
        QVERIFY(contentsOf(single.scratchFile(u"saved"_s)) == content);
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::BucketTest)
#include "bucket_test.moc"
