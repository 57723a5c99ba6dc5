#include "client/core/api/editing.h"
#include "client/core/api/search.h"
#include "client/store/tables/search_store.h"
#include "tests/client/core/live_client.h"
#include "tests/e2e/newsroom.h"
#include "tests/support/raw_database.h"
#include "tests/support/small_disk.h"

using namespace sotto;
using namespace sotto::test;

/// Ana has enough notes for two segments of the index and a rest, and no index yet.
class IndexTest : public QObject {
    Q_OBJECT

    static constexpr int Notes = (2 * store::SearchStore::RowsInSegment) + 100;
    static constexpr qint64 Blocks = store::SearchStore::BlocksInSegment;
    using Holding = core::SearchQuery::Holding;

    Cli m_ana{u"ana"_s};
    QTemporaryDir m_saved;
    QList<core::Entry> m_notes;

    static QStringList found(const LiveClient& live, const core::SearchQuery& query) {
        QStringList texts;
        core::SearchStep step;
        do {
            step = *live->search().step(query, step.next, 7);
            for (const core::Entry& hit : step.hits)
                texts.append(hit.text);
        } while (step.next);
        return texts;
    }

    static QList<QStringList> answers(const LiveClient& live) {
        QList<QStringList> all;
        for (const core::SearchQuery& query :
             std::initializer_list<core::SearchQuery>{{u"urich"_s},
                                                      {u"zurich"_s, u"ana"_s, true},
                                                      {u"harbour ZÜR"_s},
                                                      {u"\"harbour at\""_s},
                                                      {u"会"_s},
                                                      {u"77"_s},
                                                      {u"strasse 👍"_s},
                                                      {.holding = Holding::Link},
                                                      {.text = u"7700"_s, .from = u"ana"_s},
                                                      {.text = u"7701"_s, .after = 1s}})
            all.append(found(live, query));
        return all;
    }

    static bool index(const LiveClient& live) {
        Result<int> percent = 0;
        while (percent && *percent < 100)
            percent = live->search().extendIndex();
        return static_cast<bool>(percent);
    }

    qint64 blocks() const {
        return runSql(Newsroom::databaseOf(m_ana), "SELECT count(*) FROM search_blocks").first().toLongLong();
    }

private Q_SLOTS:
    void initTestCase() {
        ServerProcess server;
        QVERIFY(server.start() && m_ana.join(server.invite()));
        const QStringList rare{u"Zürich harbour"_s, u"the harbour at Zurich"_s, u"明天的会议"_s,
                               u"Straße 👍🏽"_s, u"https://example.org/a"_s};
        QStringList texts = numbered(u"note "_s, Notes);
        for (int place = 0; place < Notes; place += 124)
            texts[place] += u' ' + rare[place % rare.size()];
        {
            const LiveClient live(m_ana);
            for (int first = 0; first < Notes; first += 1000)
                m_notes += *live->conversations().send(m_ana.name, texts.mid(first, 1000));
        }
        QVERIFY(blocks() == 0 && copyFolder(m_ana.profilePath(), m_saved.path()));
    }

    void init() { QVERIFY(copyFolder(m_saved.path(), m_ana.profilePath())); }

    void itFindsWhatReadingEverythingFinds() {
        const LiveClient live(m_ana);
        const QList<QStringList> expected = answers(live);
        QVERIFY(!expected.contains(QStringList()));
        QCOMPARE(*live->search().extendIndex(), 50);
        QCOMPARE(answers(live), expected);
        QVERIFY(index(live));
        QCOMPARE(blocks(), 2 * Blocks);
        QCOMPARE(answers(live), expected);
        QCOMPARE(found(live, {u"\"harbour zurich\""_s}), QStringList());
        QCOMPARE(found(live, {.text = u"zurich"_s, .from = u"ben"_s}), QStringList());
        QCOMPARE(found(live, {.text = u"zurich"_s, .before = 1s}), QStringList());
    }

    void itsBlocksAreAllOfOneSizeAndHoldNothingReadable() {
        QVERIFY(index(LiveClient(m_ana)));
        const QString database = Newsroom::databaseOf(m_ana);
        // A segment's first block, and the others of the first segment, which lacks the row 0.
        QCOMPARE_LE(runSql(database, "SELECT DISTINCT length(sealed) FROM search_blocks").size(), 2);
        for (const QVariant& block : runSql(database, "SELECT sealed FROM search_blocks"))
            QCOMPARE_GE(qCompress(block.toByteArray()).size(), block.toByteArray().size());
    }

    void whatIsDeletedOrChangedLeavesItAtOnce_data() {
        QTest::addColumn<QString>("how");
        for (const char* how : {"edit", "delete", "forget"})
            QTest::newRow(how) << QString::fromLatin1(how);
    }

    void whatIsDeletedOrChangedLeavesItAtOnce() {
        QFETCH(const QString, how);
        const LiveClient live(m_ana);
        const core::Entry& note = m_notes[1233];
        QVERIFY(index(live));
        QCOMPARE(found(live, {u"1234"_s}), QStringList(note.text));
        QVERIFY(how == "edit"_L1     ? live->editing().edit(note.row, u"Ærø"_s)
                : how == "delete"_L1 ? live->editing().remove(note.row)
                                     : live->editing().forget({note.row}));
        QCOMPARE(blocks(), Blocks);
        for (int round = 0; round < 2; ++round) {
            QCOMPARE(found(live, {u"1234"_s}), QStringList());
            QCOMPARE(found(live, {u"aero"_s}).size(), how == "edit"_L1 ? 1 : 0);
            QCOMPARE(found(live, {u"1235"_s}).size(), 1);
            QVERIFY(index(live));
        }
        QCOMPARE(blocks(), 2 * Blocks);
    }

    void damageOrANewPassphraseHidesNoHit() {
        QVERIFY(index(LiveClient(m_ana)));
        const QList<QStringList> expected = answers(LiveClient(m_ana));
        runSql(Newsroom::databaseOf(m_ana),
               "UPDATE search_blocks SET sealed = zeroblob(length(sealed)) WHERE id % 3 = 1");
        QCOMPARE(answers(LiveClient(m_ana)), expected);
        m_ana.environment.insert(u"SOTTO_NEW_PASSPHRASE"_s, Passphrase);
        const auto sealedBlocks = [this] {
            return runSql(Newsroom::databaseOf(m_ana), "SELECT sealed FROM search_blocks");
        };
        const QVariantList underOldKey = sealedBlocks();
        QVERIFY(m_ana.succeeds(words("passphrase")));
        // The command may have begun the new index before it ended.
        QVERIFY(std::ranges::none_of(sealedBlocks(),
                                     [&](const QVariant& block) { return underOldKey.contains(block); }));
        const LiveClient live(m_ana);
        QVERIFY(index(live));
        QCOMPARE(answers(live), expected);
    }

    void aFullDiskOnlyPutsItOff() {
        const SmallDisk disk(m_ana.profilePath());
        if (!disk.isMounted())
            QSKIP("This user may mount nothing.");
        QVERIFY(QFile::copy(m_saved.filePath(u"profile.db"_s), Newsroom::databaseOf(m_ana)));
        const LiveClient live(m_ana);
        const QList<QStringList> expected = answers(live);
        disk.fill(100'000);
        QVERIFY(live->search().extendIndex().is(ErrorCode::DiskFull));
        QCOMPARE(answers(live), expected);
        disk.makeRoom();
        QVERIFY(index(live));
        QCOMPARE(answers(live), expected);
    }
};

QTEST_GUILESS_MAIN(IndexTest)
#include "index_test.moc"
