// What only the store in PostgreSQL has.

#include "server/storage/postgres/postgres_schema.h"
#include "server/storage/postgres/postgres_store.h"
#include "tests/server/cluster/store_helpers.h"

namespace sotto::test {

using namespace server;

class PostgresTest : public QObject {
    Q_OBJECT

    bench::PostgresService m_postgres;

private Q_SLOTS:
    void aClustersFirstTablesAreUpgradedWithTheirRows() {
        const QString name = m_postgres.createDatabase();
        const auto address = PostgresAddress::parse(m_postgres.url(name)).value();
        QVERIFY(PostgresDatabase::open(address, ServerApplicationId, std::span(PostgresMigrations).first(1)));
        m_postgres.run(name, u"INSERT INTO accounts VALUES (1, sha256('a'), 'ana', 1, '');"
                             "INSERT INTO devices VALUES (3, 1, 1, sha256('k'));"
                             "INSERT INTO files VALUES (substr(sha256('f'), 1, 16), 1, 5, 1, 1, 1)"_s);
        const auto store = *PostgresStore::open(address);
        QVERIFY(store->write([&] {
            QCOMPARE(store->steps().of(3).seenAt, WallTime());
            QCOMPARE(store->files().complete().size(), 1U);
            QVERIFY(store->files().dueForDeletion({}, Noon).empty());
            store->steps().record(3, {4, Noon});
        }));
        QVERIFY(store->read([&] { QCOMPARE(store->steps().of(3).number, 4); }));
    }

    void noReaderMissesACommitThatWasOvertaken() {
        const auto address = PostgresAddress::parse(m_postgres.url(m_postgres.createDatabase())).value();
        const auto slow = *PostgresStore::open(address);
        const auto fast = *PostgresStore::open(address);
        NewsCursor seen;
        MailSlot late;
        MailSlot early;
        QVERIFY(slow->write([&] {
            late = *slow->mailboxes().append(1, 5, "drawn first", Noon, Ample);
            slow->accounts().add(UserName::from(u"ana"_s).value(), devicesOf(newPerson(u"ana"_s)));
            early = *in(*fast, [](Store& store) {
                return store.mailboxes().append(1, 6, "committed first", Noon, Ample);
            });
            QCOMPARE(contents(page(*fast, {1, 0, {}, DeliveryWindow})), QByteArrayList{"committed first"});
            QVERIFY(fast->read([&] { seen = fast->news().first().cursor; }));
        }));
        QCOMPARE_LT(late.position, early.position);
        QCOMPARE(contents(page(*fast, {1, early.position, {early.position}, DeliveryWindow})),
                 QByteArrayList{"drawn first"});
        QVERIFY(fast->read([&] {
            const RegistryNews news = fast->news().registrySince(seen);
            QCOMPARE(news.accounts.size(), 1U);
            QCOMPARE(fast->news().mailSince(seen).mailboxes, std::vector<MailboxId>{1});
            QVERIFY(fast->news().registrySince(news.cursor).accounts.empty());
            QVERIFY(fast->news().mailSince(news.cursor).mailboxes.empty());
        }));
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::PostgresTest)
#include "postgres_test.moc"
