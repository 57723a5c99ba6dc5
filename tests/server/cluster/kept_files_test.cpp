// How long files stay, and who can see and end that, on one server and on a cluster.

#include "common/base/clock.h"
#include "tests/server/cluster/site.h"
#include "tests/server/support/blob.h"

namespace sotto::test {

class KeptFilesTest : public QObject {
    Q_OBJECT

    Services m_services;

    static QString hold(RawClient& client, const Blob& blob, std::initializer_list<Person> readers) {
        QJsonArray accounts;
        for (const Person& reader : readers)
            accounts.append(reader.address().account.toHex());
        return errorOf(client.ask(op::HoldFile, {{u"file"_s, blob.id.toHex()}, {u"accounts"_s, accounts}}));
    }

    static Blob uploaded(RawClient& client, qint64 size = 5) {
        const Blob blob{{size}};
        if (!blob.upload(client).isEmpty())
            qFatal("a file could not be uploaded");
        return blob;
    }

private Q_SLOTS:
    void initTestCase_data() { addBothKindsOfSite(); }

    void anAccountSeesWhatUsesItsQuota() {
        Site site(m_services);
        const Person ana = site.east.member(u"ana"_s);
        RawClient other = site.east.loggedIn(site.east.member(u"ben"_s));
        uploaded(other);
        const qint64 start = SystemClock().now().count();
        RawClient client = site.east.loggedIn(ana);
        const Blob whole = uploaded(client, 700);
        QStringList ids{whole.id.toHex()};
        for (qsizetype count = 0; count < protocol::MaxFilesPerPage; ++count) {
            const Blob unfinished{{1}};
            ids.append(unfinished.id.toHex());
            client.require(op::PutFile, unfinished.fields());
            if (ids.size() % protocol::MaxOpenUploads == 0)
                client = site.east.loggedIn(ana);
        }
        ids.sort();

        client = site.west().loggedIn(ana);
        QCOMPARE(client.require(op::FileLimits).value("used"_L1).toInteger(),
                 700 + protocol::MaxFilesPerPage);
        const QJsonObject first = client.require(op::ListFiles);
        const QJsonObject rest = client.require(op::ListFiles, {{u"after"_s, ids[ids.size() - 2]}});
        QVERIFY(first["more"_L1].toBool() && !rest["more"_L1].toBool(true));
        QStringList listed;
        for (const QVariant& entry :
             first["files"_L1].toVariant().toList() + rest["files"_L1].toVariant().toList()) {
            const QJsonObject file = entry.toJsonObject();
            listed.append(file["file"_L1].toString());
            const bool isWhole = listed.last() == whole.id.toHex();
            QCOMPARE(file["complete"_L1].toBool(), isWhole);
            QCOMPARE(file["size"_L1].toInt(), isWhole ? 700 : 1);
            QCOMPARE_GE(file["stored_at"_L1].toInteger(), start);
        }
        QCOMPARE(listed, ids);
        QCOMPARE(errorOf(client.ask(op::ListFiles, {{u"after"_s, u"zz"_s}})), u"malformed"_s);
    }

    void aHeldFileGoesWhenItsLastReaderHasReleasedItOrIsRemoved() {
        Site site(m_services);
        const Person ana = site.east.member(u"ana"_s);
        const Person ben = site.east.member(u"ben"_s);
        const Person cy = site.east.member(u"cy"_s);
        RawClient owner = site.east.loggedIn(ana);
        RawClient reader = site.west().loggedIn(ben);
        const Blob unheld = uploaded(owner);
        QCOMPARE(hold(reader, unheld, {ben}), QString());
        reader.require(op::ReleaseFile, unheld.fields());
        QCOMPARE(hold(owner, Blob{{5}}, {ben}), QString());
        reader.require(op::ReleaseFile, Blob{{5}}.fields());
        QCOMPARE(errorOf(owner.ask(op::HoldFile, unheld.fields())), u"malformed"_s);

        const Blob forTwo = uploaded(owner);
        reader.require(op::ReleaseFile, forTwo.fields());
        QCOMPARE(hold(owner, forTwo, {ana, ben, ben}), QString());
        QCOMPARE(hold(owner, forTwo, {cy}), QString());
        QVERIFY(forTwo.comesBackWhole(reader));
        owner.require(op::ReleaseFile, forTwo.fields());
        QVERIFY(!forTwo.comesBackWhole(reader));

        const Blob forALeaver = uploaded(owner);
        QCOMPARE(hold(owner, forALeaver, {ben, cy}), QString());
        reader.require(op::ReleaseFile, forALeaver.fields());
        QVERIFY(forALeaver.comesBackWhole(reader));
        QCOMPARE(site.east.server.admin({u"remove"_s, u"cy"_s}).exitCode, 0);
        QCOMPARE(site.figure("files"_L1), 1);
        QVERIFY(unheld.comesBackWhole(reader));
    }

    void aRemovedMembersFilesStayUntilTheAdminDeletesThem() {
        Site site(m_services);
        const ServerProcess& server = site.east.server;
        const Person stayer = site.east.member(u"stayer"_s);
        QHash<QString, Blob> files;
        for (const QString& name : {u"ana"_s, u"ben"_s, u"cy"_s, u"di"_s}) {
            RawClient client = site.east.loggedIn(name == "di"_L1 ? stayer : site.east.member(name));
            files.insert(name, uploaded(client));
            if (name == "ana"_L1)
                client.require(op::PutFile, Blob{{5}}.fields());
        }
        const Outcome removed = server.admin({u"remove"_s, u"ana"_s});
        const QString id = server.admin({u"kept-files"_s, u"--json"_s}).values(u"id"_s).value(0);
        QVERIFY2(removed.exitCode == 0 && removed.out.contains("delete-files " + id.toLatin1() + '"'),
                 removed.out.constData());
        site.kill();
        QCOMPARE(server.admin({u"remove"_s, u"ben"_s}).exitCode, 0);
        QVERIFY(site.start());
        QCOMPARE(server.admin({u"remove"_s, u"cy"_s, u"--files"_s}).exitCode, 0);
        RawClient reader = site.west().loggedIn(stayer);
        QVERIFY(files[u"ana"_s].comesBackWhole(reader) && files[u"ben"_s].comesBackWhole(reader));
        QCOMPARE(site.figure("files"_L1), 3);
        QCOMPARE(site.figure("kept_file_bytes"_L1), 10);
        QVERIFY(server.admin({u"status"_s}).out.contains("kept-files"));

        QVERIFY(server.admin({u"delete-files"_s, u"ana"_s}).failedWith(2, u"kept-files"_s));
        QVERIFY(server.admin({u"delete-files"_s, u"1"_s}).failedWith(1, u"No files are kept"_s));
        QCOMPARE(server.admin({u"delete-files"_s, id}).exitCode, 0);
        QVERIFY(!files[u"ana"_s].comesBackWhole(reader) && files[u"ben"_s].comesBackWhole(reader));
        QCOMPARE(server.admin({u"delete-files"_s, u"all"_s}).exitCode, 0);
        QCOMPARE(site.figure("files"_L1), 1);
        QVERIFY(files[u"di"_s].comesBackWhole(reader));
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::KeptFilesTest)
#include "kept_files_test.moc"
