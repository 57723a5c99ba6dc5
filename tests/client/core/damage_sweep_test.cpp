#include "client/core/api/client.h"
#include "client/core/api/conversations.h"
#include "client/core/api/integrity.h"
#include "client/core/api/persona.h"
#include "client/core/api/search.h"
#include "client/store/profile.h"
#include "tests/e2e/newsroom.h"
#include "tests/support/damage.h"
#include "tests/support/raw_database.h"

#include <QRandomGenerator>

using namespace sotto;
using namespace sotto::test;

/// Damages one real profile in many ways, one at a time. SOTTO_DAMAGE_FLIPS sets the number of flipped bits.
class DamageSweepTest : public QObject, Newsroom {
    Q_OBJECT

    /// What a user sees of a profile.
    struct Sight {
        /// The chats, with who and what they are, and the settings.
        QStringList directory;
        /// The text of each entry, or of its placeholder, by chat and row.
        QMap<QString, QString> entries;
        qsizetype hits = 0;
    };

    static constexpr QLatin1StringView Placeholder{"(damaged)"};

    Cli cy{u"cy"_s};
    crypto::Provider m_crypto = *crypto::Provider::create();
    SystemClock m_clock;
    QTemporaryDir m_folder{u"/dev/shm/sotto-damage-XXXXXX"_s};
    store::ProfileKey m_key;
    QString m_group;
    QByteArray m_sound;
    Sight m_before;
    /// The most messages on one page.
    qsizetype m_pageful = 0;

    QString file() const { return m_folder.filePath(u"profile.db"_s); }

    Result<std::unique_ptr<core::Client>> openWith(const QByteArray& bytes) {
        for (const QString& name : QDir(m_folder.path()).entryList(QDir::Files))
            QFile::remove(m_folder.filePath(name));
        writeWhole(file(), bytes);
        return core::Client::open({m_crypto, m_clock}, *store::ProfileFolder::lock(m_folder.path()), m_key);
    }

    static QString summaryOf(const core::Chat& chat) {
        QStringList words{chat.contact.name, QString::number(static_cast<int>(chat.contact.state)),
                          QString::number(chat.timer.count())};
        for (const core::Member& member : chat.group ? chat.group->members : QList<core::Member>())
            words.append(member.name);
        return words.join(u' ');
    }

    static Result<Sight> look(core::Client& client) {
        Sight sight;
        const auto chats = client.conversations().chats();
        const auto privacy = client.persona().privacy();
        if (!chats || !privacy)
            return chats ? privacy.error() : chats.error();
        sight.directory.append(QString::number(static_cast<int>(privacy->readReceipts)));
        for (const core::Chat& chat : *chats) {
            sight.directory.append(summaryOf(chat));
            const auto read = client.conversations().forEachPage(
                chat.contact.name, {}, [&](const QList<core::Entry>& page) {
                    for (const core::Entry& entry : page)
                        sight.entries.insert(u"%1 %2"_s.arg(chat.contact.name).arg(entry.lamport),
                                             entry.kind == core::EntryKind::Damaged ? Placeholder
                                                                                    : entry.text);
                    return true;
                });
            if (!read)
                return read.error();
        }
        sight.directory.sort();
        for (std::optional<core::SearchCursor> from;;) {
            const auto step = client.search().step({u"line"_s}, from, 1000);
            if (!step)
                return step.error();
            sight.hits += step->hits.size();
            if (from = step->next; !from)
                return sight;
        }
    }

    static QString failure(const char* what, const Error& error) {
        return u"%1 failed with %2 %3"_s.arg(QLatin1StringView(what))
            .arg(static_cast<int>(error.code))
            .arg(error.detail);
    }

    /// What is wrong with a profile of these bytes, which may have cost `allowed` entries, or nothing.
    QString faultOf(const QByteArray& bytes, qsizetype allowed) {
        const auto client = openWith(bytes);
        if (!client)
            return failure("opening", client.error());
        const auto sight = look(**client);
        if (!sight)
            return failure("reading", sight.error());
        if (sight->directory != m_before.directory)
            return "the chats are "_L1 + sight->directory.join(u',');
        if (sight->entries.keys() != m_before.entries.keys())
            return u"there are %1 entries of %2, or they have moved"_s.arg(sight->entries.size())
                .arg(m_before.entries.size());
        const qsizetype lost = std::ranges::count_if(m_before.entries.keys(), [&](const QString& key) {
            return sight->entries[key] != m_before.entries[key];
        });
        if (lost > allowed || sight->hits < m_before.hits - allowed)
            return u"%1 entries are lost, and %2 found"_s.arg(lost).arg(sight->hits);
        for (const QString& to : {ben.name, m_group}) {
            if (const auto sent = (*client)->conversations().send(to, {u"more"_s}); !sent)
                return failure("sending", sent.error());
        }
        const auto first = (*client)->integrity().check();
        const auto second = (*client)->integrity().check();
        if (!first || !second)
            return failure("checking", first ? second.error() : first.error());
        const qint64 lasting = *(*client)->integrity().skipped();
        if (first->damaged < lost || second->damaged != lasting || lasting > allowed)
            return u"%1 are lost, and checks say %2, then %3"_s.arg(lost)
                .arg(first->damaged)
                .arg(second->damaged);
        return {};
    }

    /// A random byte, among those of a page that are in use. Every third is in the page's header.
    qsizetype pickByte(QRandomGenerator& dice) const {
        for (;;) {
            const qsizetype page = dice.bounded(m_sound.size() / DatabasePageSize) * DatabasePageSize;
            if (dice.bounded(3) == 0)
                return page + (page == 0 ? dice.bounded(112) : dice.bounded(16));
            if (const qsizetype at = page + dice.bounded(DatabasePageSize); m_sound[at] != 0)
                return at;
        }
    }

    QByteArray flipped(qsizetype at, int bit) const {
        QByteArray bytes = m_sound;
        bytes[at] = static_cast<char>(bytes[at] ^ 1 << bit);
        return bytes;
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(open({&cy}) && ana.befriend(ben) && ana.befriend(cy));
        m_group = ana.run(words("group create Desk ben cy")).values(u"id"_s).value(0);
        const QString edited = ana.run(words("send ben draft")).values(u"id"_s).value(0);
        QVERIFY(ana.succeeds({u"edit"_s, edited, u"final"_s}) &&
                ana.succeeds({u"timer"_s, m_group, u"7d"_s}));
        QVERIFY(ana.succeeds(words("privacy read-receipts off")));
        QVERIFY(ben.succeeds(words("send ana --lines"),
                             asLines(numbered(u"line "_s, 30) << QString(9000, u'x'))));
        QVERIFY(ana.succeeds({u"send"_s, m_group, u"--lines"_s}, asLines(numbered(u"group line "_s, 8))));
        QVERIFY(ana.succeeds(words("block cy")));
        server.stop();
        QCOMPARE(ana.run(words("--timeout 1 send ben unsent")).exitCode, 75);

        const auto passphrase = SecretBytes::fromPassphrase(Passphrase);
        m_key = *(*store::Profile::open(m_crypto, databaseOf(ana), passphrase))->revealKey(passphrase);
        m_sound = readWhole(databaseOf(ana));
        m_pageful = DatabasePageSize /
                    runSql(databaseOf(ana), "SELECT min(length(sealed)) FROM messages").first().toInt();
        const auto client = *openWith(m_sound);
        m_before = *look(*client);
        QCOMPARE(m_before.hits, 38);
        QCOMPARE(client->integrity().check()->damaged, 0);
    }

    void aZeroedPageCostsItsMessagesAtMost() {
        QStringList faults;
        for (qsizetype at = 0; at < m_sound.size(); at += DatabasePageSize) {
            const QByteArray bytes =
                QByteArray(m_sound).replace(at, DatabasePageSize, QByteArray(DatabasePageSize, '\0'));
            if (const QString fault = faultOf(bytes, m_pageful); !fault.isEmpty())
                faults.append(u"page %1: %2"_s.arg(at / DatabasePageSize + 1).arg(fault));
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join(u'\n')));
    }

    void aFlippedBitCostsItsRowOrItsPage() {
        constexpr qsizetype VersionField = 60;
        const int flips = qEnvironmentVariableIsSet("SOTTO_DAMAGE_FLIPS")
                              ? qEnvironmentVariableIntValue("SOTTO_DAMAGE_FLIPS")
                              : 100;
        QRandomGenerator dice(1);
        QStringList faults;
        for (int round = 0; round < flips; ++round) {
            const qsizetype at = pickByte(dice);
            const int bit = dice.bounded(8);
            // A higher version is refused as a later release's.
            if (at >= VersionField && at < VersionField + 4)
                continue;
            const QString fault = faultOf(flipped(at, bit), at % DatabasePageSize < 8 ? m_pageful : 1);
            if (!fault.isEmpty())
                faults.append(u"page %1, byte %2, bit %3: %4"_s.arg(at / DatabasePageSize + 1)
                                  .arg(at % DatabasePageSize)
                                  .arg(bit)
                                  .arg(fault));
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join(u'\n')));
    }

    /// From the start of its cell up to its sealed value, where chance seldom strikes.
    void aFlippedBitInThePlainColumnsOfAMessageLeavesItInItsPlace() {
        constexpr qsizetype PlainBytes = 52;
        const QByteArray sealed =
            runSql(databaseOf(ana), "SELECT sealed FROM messages WHERE id = 20").first().toByteArray();
        const qsizetype end = m_sound.indexOf(sealed);
        QStringList faults;
        for (qsizetype at = end - PlainBytes; at < end; ++at) {
            for (int bit = 0; bit < (qEnvironmentVariableIsSet("SOTTO_DAMAGE_FLIPS") ? 8 : 1); ++bit) {
                if (const QString fault = faultOf(flipped(at, bit), 1); !fault.isEmpty())
                    faults.append(u"byte %1, bit %2: %3"_s.arg(at - end).arg(bit).arg(fault));
            }
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join(u'\n')));
    }

    void aWrongKeyMendsNothing() {
        const store::ProfileKey right = std::exchange(m_key, store::ProfileKey());
        const QByteArray broken =
            QByteArray(m_sound).replace(0, DatabasePageSize, QByteArray(DatabasePageSize, '\0'));
        for (const QByteArray& bytes : {m_sound, broken}) {
            QVERIFY(openWith(bytes).is(ErrorCode::Damaged));
            QCOMPARE(contentsOf(m_folder.path()), bytes);
        }
        m_key = right.clone();
    }
};

QTEST_GUILESS_MAIN(DamageSweepTest)
#include "damage_sweep_test.moc"
