// One suite for both stores.

#include "server/routing/node.h"
#include "server/setup/cluster_files.h"
#include "server/storage/postgres/postgres_store.h"
#include "server/storage/sqlite/folder_chunk_store.h"
#include "server/storage/sqlite/sqlite_store.h"
#include "tests/server/cluster/campus.h"
#include "tests/server/cluster/store_helpers.h"

#include <future>

namespace sotto::test {

using namespace server;

class StorageTest : public QObject {
    Q_OBJECT

    bench::PostgresService m_postgres;
    std::optional<QTemporaryDir> m_folder;
    PostgresAddress m_address;
    std::unique_ptr<Store> m_store;

    static bool isShared() {
        QFETCH_GLOBAL(const bool, shared);
        return shared;
    }

    PostgresAddress newDatabase() {
        return PostgresAddress::parse(m_postgres.url(m_postgres.createDatabase())).value();
    }

    /// Another connection to this test's data, or one to a store of the other kind.
    std::unique_ptr<Store> open(bool shared = isShared()) const {
        if (shared)
            return *PostgresStore::open(m_address);
        return *SqliteStore::open(m_folder->filePath(u"server.db"_s));
    }

    Client enrol(const Person& person) {
        return in(*m_store, [&](Store& store) {
            return store.accounts()
                .add(UserName::from(person.name).value(), devicesOf(person))
                .client.value();
        });
    }

    Result<MailSlot> append(MailboxId mailbox, AccountNumber sender, const QByteArray& envelope,
                            const MailQuota& quota = Ample, WallTime now = Noon) {
        return in(*m_store, [&](Store& store) {
            return store.mailboxes().append(mailbox, sender, envelope, now, quota);
        });
    }

    QByteArrayList mailIn(MailboxId mailbox) {
        return contents(page(*m_store, {mailbox, 0, {}, DeliveryWindow}));
    }

private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<bool>("shared");
        QTest::newRow("SQLite") << false;
        QTest::newRow("PostgreSQL") << true;
    }

    void init() {
        m_folder.emplace();
        if (isShared())
            m_address = newDatabase();
        m_store = open();
    }

    void cleanup() { m_store.reset(); }

    void keepsWhatCommitsAndNothingOfWhatFails() {
        const QByteArray authority = Snapshot::load(*m_store, test::testCrypto())->authority.certificate();
        const auto failed = m_store->write([&] {
            m_store->history().record({7, 3});
            QVERIFY(m_store->mailboxes().append(1, 1, "never", Noon, {5, 5}));
            throw sql::Failure({ErrorCode::Storage, {}});
        });
        QVERIFY(failed.is(ErrorCode::Storage));
        QVERIFY(append(1, 1, "\0'\\\xff;"_ba, {5, 5}));
        QVERIFY(m_store->write([&] {
            QVERIFY(!m_store->hasChanges());
            m_store->history().record({-8, 2});
            QVERIFY(m_store->hasChanges());
        }));

        m_store = open();
        QCOMPARE(Snapshot::load(*m_store, test::testCrypto())->authority.certificate(), authority);
        QCOMPARE(mailIn(1), QByteArrayList{"\0'\\\xff;"_ba});
        QVERIFY(m_store->read([&] {
            QVERIFY(m_store->history().includes({-8, 2}) && m_store->history().load().includes({-8, 2}));
            QVERIFY(!m_store->history().includes({-8, 3}) && !m_store->history().includes({7, 3}));
        }));
    }

    void accountsChangeAndLeaveOnlyTombstones() {
        Person ana = newPerson(u"ana"_s);
        const Client first = enrol(ana);
        ana.linkDevice(testForge());
        ana.changeDevices([](protocol::DeviceList& list) {
            list.devices.erase(list.devices.begin());
            list.primary = 2;
        });
        QVERIFY(append(first.devices[0].mailbox, 9, "for the old device"));
        QVERIFY(m_store->write([&] {
            AccountTable accounts = m_store->accounts();
            QCOMPARE(accounts.ownerOfName(first.name), first.account);
            QCOMPARE(accounts.ownerOfKey(first.devices[0].key), first.account);
            const Client second = accounts.replaceDevices(first, devicesOf(ana)).client.value();
            QCOMPARE(second.listNumber, 3U);
            QCOMPARE(second.devices.size(), 1U);
            QCOMPARE(accounts.deviceList(first.account), ana.list.encoded);
            QVERIFY(accounts.wasDropped(first.devices[0].key) && !accounts.ownerOfKey(first.devices[0].key));
            QVERIFY(m_store->mailboxes()
                        .append(first.devices[0].mailbox, 9, "late", Noon, Ample)
                        .is(ErrorCode::UnknownDevice));
            accounts.remove(second);
            QVERIFY(accounts.all().empty() && accounts.wasRemoved(first.account));
            QCOMPARE(accounts.tombstones().keys.size(), 2);
        }));
        QVERIFY(mailIn(first.devices[0].mailbox).isEmpty());
        QVERIFY(append(99, 9, "x", {1, 1}));
        const Client namesake = enrol(newPerson(u"ana"_s));
        QCOMPARE_GT(namesake.number, first.number);
        QCOMPARE_GT(namesake.devices[0].mailbox, first.devices[0].mailbox + 1);
    }

    void invitesLinksAndPrekeysRunOut() {
        const Client ana = enrol(newPerson(u"ana"_s));
        const MailboxId mailbox = ana.devices[0].mailbox;
        QVERIFY(m_store->write([&] {
            const auto token = testCrypto().randomId<crypto::Digest>();
            InviteTable invites = m_store->invites();
            invites.add(token, 2, Noon + 1h);
            const qint64 id = invites.find(token)->id;
            invites.useOnce(id);
            QCOMPARE(invites.usable(Noon).at(0).usesLeft, 1);
            QVERIFY(invites.usable(Noon + 1h).empty());
            QVERIFY(invites.revoke(id) && !invites.revoke(id));

            const auto slot = testCrypto().randomId<protocol::LinkSlotId>();
            LinkTable links = m_store->links();
            links.open(slot, ana.number, Noon);
            links.put(slot, 1, "note", Noon);
            QCOMPARE(links.owner(slot, Noon), ana.number);
            QCOMPARE(links.note(slot, 1), "note"_ba);
            links.expire(Noon + protocol::LinkSlotLifetime);
            QVERIFY(!links.note(slot, 1));

            PrekeyTable prekeys = m_store->prekeys();
            prekeys.publish(mailbox, 1, token, {"old", {"a", "b"}});
            prekeys.publish(mailbox, 1, token,
                            {"new", std::vector<QByteArray>(protocol::MaxOneTimePrekeys - 1, "c")});
            QCOMPARE(prekeys.signedPrekey(mailbox, 1), "new"_ba);
            QCOMPARE(prekeys.takeOneTime(mailbox, 1), "b");
            QCOMPARE(prekeys.stock(mailbox, 1)->oneTime, protocol::MaxOneTimePrekeys - 1);
            prekeys.publish(mailbox, 1, token, {"new", {}, true});
            QVERIFY(prekeys.takeOneTime(mailbox, 1).isEmpty());
        }));
    }

    void aMailboxIsReadInPages() {
        std::vector<MailSlot> slots;
        for (const char* envelope : {"one", "two", "three", "four"})
            slots.push_back(*append(1, 5, envelope));
        QVERIFY(append(2, 5, "other"));
        const MailPage first = page(*m_store, {1, 0, {}, {2, 100}});
        QCOMPARE(contents(first), (QByteArrayList{"one", "two"}));
        QVERIFY(!first.complete);
        QCOMPARE(first.newest, slots[3].position);
        QCOMPARE(contents(page(*m_store, {1, 0, {}, {100, 4}})), (QByteArrayList{"one", "two"}));

        QVERIFY(m_store->write([&] {
            m_store->mailboxes().erase(slots[0]);
            m_store->mailboxes().erase(slots[0]);
            QVERIFY(m_store->mailboxes().append(1, 5, "five", Noon, Ample));
            const std::array<MailQuery, 3> queries{
                {{1, slots[1].position, {slots[1].position}, DeliveryWindow},
                 {3, 0, {}, DeliveryWindow},
                 {2, 0, {}, DeliveryWindow}}};
            const auto pages = m_store->mailboxes().read(queries);
            QCOMPARE(contents(pages[0]), (QByteArrayList{"three", "four", "five"}));
            QVERIFY(pages[0].complete && pages[1].complete && pages[1].mail.empty());
            QCOMPARE(contents(pages[2]), QByteArrayList{"other"});
        }));
        QVERIFY(m_store->read([&] {
            QCOMPARE(m_store->mailboxes().total().envelopes, 5);
            QCOMPARE(m_store->mailboxes().total().bytes, 21);
            QCOMPARE(m_store->mailboxes().occupied(), (QSet<MailboxId>{1, 2}));
        }));
    }

    void quotasCountForEachSenderAndAreGivenBack() {
        constexpr MailQuota Quota{10, 15};
        const MailSlot first = *append(1, 5, "123456", Quota);
        QVERIFY(m_store->write([&] {
            Mailboxes& mailboxes = m_store->mailboxes();
            QVERIFY(mailboxes.append(1, 5, "7890", Noon, Quota));
            QVERIFY(mailboxes.append(1, 5, "x", Noon, Quota).is(ErrorCode::MailboxFull));
            QVERIFY(mailboxes.append(2, 5, "12345", Noon, Quota));
        }));
        m_store = open();
        QVERIFY(append(3, 5, "x", Quota).is(ErrorCode::MailboxFull));
        QVERIFY(append(1, 6, "1234567890", Quota));
        QVERIFY(m_store->write([&] { m_store->mailboxes().erase(first); }));
        QVERIFY(append(3, 5, "1234567", Quota).is(ErrorCode::MailboxFull));
        // The last quarter is not for a mailbox that has a lot.
        QVERIFY(append(1, 5, "1234", Quota).is(ErrorCode::MailboxFull));
        QVERIFY(append(1, 5, "123", Quota));
        QVERIFY(append(3, 5, "123", Quota));
    }

    void aSweepTakesOnlyWhatIsOld() {
        const QByteArray notice(NoticeSize, 'h');
        const MailboxId mailbox = enrol(newPerson(u"ana"_s)).devices[0].mailbox;
        for (int round = 0; round < 3; ++round) {
            QVERIFY(m_store->write([&] {
                for (int count = 0; count < EnvelopesPerSweepStep - 100; ++count)
                    QVERIFY(m_store->mailboxes().append(mailbox, 5, notice + "old", Noon - 1ms, Ample));
            }));
            QVERIFY(append(mailbox, 6, "new"));
        }
        int steps = 0;
        for (std::optional<MailPosition> from = 0; from; ++steps)
            QVERIFY(m_store->write([&] { from = m_store->mailboxes().expire(Noon, *from); }));
        QCOMPARE_GT(steps, 2);
        QCOMPARE(mailIn(mailbox), (QByteArrayList{"new", "new", notice, "new"}));
        QVERIFY(append(mailbox, 5, "x", {NoticeSize + 1, 1 * GiB}));
        QVERIFY(append(mailbox, 5, "x", {NoticeSize + 1, 1 * GiB}).is(ErrorCode::MailboxFull));
    }

    void twoNodesCannotSpendTheSameRoomOfAQuota() {
        if (!isShared())
            return;
        constexpr MailQuota Quota{10, 15};
        std::future<Result<MailSlot>> rival;
        QVERIFY(m_store->write([&] {
            QVERIFY(m_store->mailboxes().append(1, 5, "123456", Noon, Quota));
            rival = std::async(std::launch::async, [this, Quota] {
                return in(*open(true), [&](Store& store) {
                    return store.mailboxes().append(1, 5, "123456", Noon, Quota);
                });
            });
            rival.wait_for(1s);
        }));
        QVERIFY(rival.get().is(ErrorCode::MailboxFull));
    }

    void filesResumeCountAndExpire() {
        const AccountNumber ana = enrol(newPerson(u"ana"_s)).number;
        const auto files =
            isShared() ? *openClusterFiles({.database = m_address}, testCrypto())
                       : std::make_unique<FileStore>(
                             open(), std::make_unique<FolderChunkStore>(m_folder->filePath(u"files"_s)));
        const FileClaim claim{
            testCrypto().randomId<protocol::FileId>(), ana, {protocol::FileLayout::PlainChunk + 1}};
        const FilePolicy policy{1 * MiB, {1, 1 * MiB}};
        const QByteArray head(claim.layout.sealedLength(0), 'h');
        const QByteArray tail(claim.layout.sealedLength(1), 't');
        QCOMPARE(*files->begin(claim, policy, Noon), 0);
        QVERIFY(files->write(claim, {claim.id, 0, head}) && files->commit(claim, 1, Noon));
        QVERIFY(files->read(claim.id, 0, 1).is(ErrorCode::UnknownFile));
        QCOMPARE(*files->begin(claim, policy, Noon), 1);
        QVERIFY(files->write(claim, {claim.id, 1, tail}) && files->commit(claim, 2, Noon));
        QVERIFY(files->begin({{}, ana, {1}}, policy, Noon).is(ErrorCode::FileQuota));

        QVERIFY(files->erase(claim.id, ana + 1) && files->purge(Noon, Noon + 1h));
        QCOMPARE(*files->read(claim.id, 0, 16), (protocol::ChunkFrame{claim.id, 0, head}.encode() +
                                                 protocol::ChunkFrame{claim.id, 1, tail}.encode()));
        QVERIFY(files->purge(Noon + 1ms, Noon));
        QVERIFY(files->read(claim.id, 0, 1).is(ErrorCode::UnknownFile));
        QVERIFY(files->begin({{}, ana, {1}}, policy, Noon));
    }

    void keepsARemovedAccountsListWhileItsMailWaits() {
        const MailboxId mailbox = enrol(newPerson(u"ana"_s)).devices[0].mailbox;
        const Person person = newPerson(u"gone"_s);
        const Client gone = enrol(person);
        QVERIFY(append(mailbox, gone.number, "farewell"));
        QVERIFY(m_store->write([&] { m_store->accounts().remove(gone); }));
        QVERIFY(m_store->write([&] {
            QVERIFY(!m_store->accounts().eraseUnneededLists());
            QCOMPARE(m_store->accounts().removedList(person.address()), person.list.encoded);
            m_store->mailboxes().drop(mailbox);
        }));
        QVERIFY(m_store->write([&] {
            QVERIFY(m_store->accounts().eraseUnneededLists());
            QCOMPARE(m_store->accounts().removedList(person.address()), QByteArray());
        }));
    }

    void aCopyIntoTheOtherKindHasAllAndReusesNoNumber() {
        Person person = newPerson(u"ana"_s);
        const Client ana = enrol(person);
        const QByteArray formerList = person.linkDevice(testForge()).list.encoded;
        const Client gone = enrol(newPerson(u"gone"_s));
        const MailboxId mailbox = ana.devices[0].mailbox;
        QVERIFY(append(mailbox, gone.number, "before"));
        const FileRecord file{{{}, ana.number, {5}}, 1};
        QVERIFY(m_store->write([&] {
            m_store->prekeys().publish(mailbox, 1, {}, {"signed", {"a"}});
            m_store->steps().record(mailbox, {77, Noon});
            m_store->files().save(file, Noon);
            m_store->files().hold(file.id, ana.number, std::array{ana.account, gone.account});
            const Client linked = m_store->accounts().replaceDevices(ana, devicesOf(person)).client.value();
            person.changeDevices([](protocol::DeviceList& list) { list.devices.pop_back(); });
            m_store->accounts().replaceDevices(linked, devicesOf(person));
            m_store->accounts().remove(gone);
        }));
        if (!isShared())
            m_address = newDatabase();
        auto other = open(!isShared());
        QVERIFY(m_store->read([&] { QVERIFY(other->write([&] { other->copyFrom(*m_store); })); }));

        m_store = std::move(other);
        QCOMPARE_GT(enrol(newPerson(u"ben"_s)).number, gone.number);
        QVERIFY(append(mailbox, gone.number, "after", {10, 10}).is(ErrorCode::MailboxFull));
        QVERIFY(append(mailbox, gone.number, "after"));
        QCOMPARE(mailIn(mailbox), (QByteArrayList{"before", "after"}));
        QVERIFY(m_store->write([&] {
            QVERIFY(m_store->accounts().wasRemoved(gone.account));
            QVERIFY(!m_store->accounts().removedList({gone.account, 1}).isEmpty());
            QCOMPARE(m_store->accounts().formerList(ana.number, 2), formerList);
            QCOMPARE(m_store->steps().numbers(), (QHash<MailboxId, qint64>{{mailbox, 77}}));
            QCOMPARE(m_store->steps().of(mailbox).seenAt, Noon);
            QVERIFY(!m_store->files().isReleased(file.id));
            m_store->files().release(file.id, ana.account);
            QVERIFY(m_store->files().isReleased(file.id));
            m_store->prekeys().publish(mailbox, 1, {}, {"signed", {"b"}});
            QCOMPARE(m_store->prekeys().takeOneTime(mailbox, 1), "a");
        }));
    }

    void migrationsRunOnceAndRefuseWhatIsNewerOrForeign() {
        static constexpr std::array First{"CREATE TABLE notes (note text)",
                                          "INSERT INTO notes VALUES ('kept')"};
        static constexpr std::array Second{"ALTER TABLE notes ADD COLUMN rank integer NOT NULL DEFAULT 4"};
        static constexpr std::array Broken{"DELETE FROM notes", "no such statement"};
        static constexpr std::array<sql::Migration, 3> Steps{First, Second, Broken};
        const PostgresAddress address = isShared() ? newDatabase() : PostgresAddress();
        const auto ranks = [&](std::size_t version, int application = 7) -> Result<qint64> {
            const auto steps = std::span(Steps).first(version);
            const auto count = [&](const auto& opened) -> Result<qint64> {
                if (!opened)
                    return opened.error();
                return (*opened)->read([&]() -> Result<qint64> {
                    return *(*opened)->integer(version > 1 ? "SELECT sum(rank) FROM notes"
                                                           : "SELECT count(*) FROM notes");
                });
            };
            return isShared() ? count(PostgresDatabase::open(address, application, steps))
                              : count(sql::Database::openSqlite(m_folder->filePath(u"notes.db"_s),
                                                                application, steps));
        };
        QCOMPARE(*ranks(1), 1);
        QVERIFY(ranks(3).is(ErrorCode::Storage));
        QCOMPARE(*ranks(1), 1);
        QCOMPARE(*ranks(2), 4);
        QCOMPARE(*ranks(2), 4);
        QVERIFY(ranks(1).is(ErrorCode::NewerFormat));
        QVERIFY(ranks(2, 8).is(ErrorCode::Damaged));
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::StorageTest)
#include "storage_test.moc"
