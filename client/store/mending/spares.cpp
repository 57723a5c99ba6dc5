#include "client/store/mending/spares.h"

#include "client/store/tables/cells.h"
#include "client/store/tables/flipped_bit.h"

#include <map>

namespace sotto::store {
namespace {

/// Correcting a value takes time in the square of its size: half a second for this.
constexpr qsizetype LargestCorrected = qsizetype{16} * 1024;

/// A row of any of these tables, as `spares` holds it.
struct SparedRow {
    QString key;
    QByteArray tag;
    qint64 conversation = 0;
    QByteArray sealed;

    bool operator==(const SparedRow&) const = default;
};

/// By key.
using SparedRows = std::map<QString, SparedRow>;

struct SparedTable {
    QLatin1StringView name;
    QLatin1StringView key;
    /// A SparedRow's tag and conversation, in a trigger.
    QLatin1StringView binding;
    /// Gives the fields of a SparedRow.
    const char* select;
    /// Takes them.
    const char* insert;
    /// Takes the key.
    const char* remove;
    Cell (*cellOf)(const SparedRow&);
    /// The reverse.
    void (*bind)(SparedRow&, const QByteArray& row);
};

#define SOTTO_FROM_SPARED_ROW " FROM (SELECT ? AS key, ? AS tag, ? AS conversation, ? AS sealed)"

void bindToTag(SparedRow& spared, const QByteArray& row) {
    spared.tag = row;
}

void bindToConversation(SparedRow& spared, const QByteArray& row) {
    spared.conversation = static_cast<qint64>(Reader(row).u64());
}

constexpr std::array SparedTables{
    SparedTable{"settings"_L1, "name"_L1, "x'', 0"_L1, "SELECT name, x'', 0, sealed FROM settings",
                "INSERT OR IGNORE INTO settings SELECT key, sealed" SOTTO_FROM_SPARED_ROW,
                "DELETE FROM settings WHERE name = ?",
                [](const SparedRow& spared) { return cell::setting(spared.key); },
                [](SparedRow& spared, const QByteArray& row) { spared.key = QString::fromUtf8(row); }},
    SparedTable{"peers"_L1, "id"_L1, "new.tag, 0"_L1, "SELECT id, tag, 0, sealed FROM peers",
                "INSERT OR IGNORE INTO peers (id, tag, name_tag, sealed)"
                " SELECT CAST(key AS INTEGER), tag, x'', sealed" SOTTO_FROM_SPARED_ROW,
                "DELETE FROM peers WHERE id = ?",
                [](const SparedRow& spared) { return cell::peer(spared.tag); }, bindToTag},
    SparedTable{"conversations"_L1, "id"_L1, "new.tag, 0"_L1, "SELECT id, tag, 0, sealed FROM conversations",
                "INSERT OR IGNORE INTO conversations (id, tag, lamport, activity, sealed)"
                " SELECT CAST(key AS INTEGER), tag, 0, 0, sealed" SOTTO_FROM_SPARED_ROW,
                "DELETE FROM conversations WHERE id = ?",
                [](const SparedRow& spared) { return cell::conversation(spared.tag); }, bindToTag},
    SparedTable{"group_views"_L1, "conversation"_L1, "x'', new.conversation"_L1,
                "SELECT conversation, x'', conversation, sealed FROM group_views",
                "INSERT OR IGNORE INTO group_views SELECT conversation, sealed" SOTTO_FROM_SPARED_ROW,
                "DELETE FROM group_views WHERE conversation = ?",
                [](const SparedRow& spared) { return cell::groupView(spared.conversation); },
                bindToConversation},
    SparedTable{"group_changes"_L1, "id"_L1, "new.tag, new.conversation"_L1,
                "SELECT id, tag, conversation, sealed FROM group_changes",
                "INSERT OR IGNORE INTO group_changes (id, conversation, tag, sealed)"
                " SELECT CAST(key AS INTEGER), conversation, tag, sealed" SOTTO_FROM_SPARED_ROW,
                "DELETE FROM group_changes WHERE id = ?",
                [](const SparedRow& spared) { return cell::groupChange(spared.conversation); },
                bindToConversation},
};

SparedRows readSpared(sql::Rows rows) {
    SparedRows spared;
    while (rows.next())
        spared.emplace(rows.text(0), SparedRow{rows.text(0), rows.blob(1), rows.integer(2), rows.blob(3)});
    return spared;
}

/// One table and its spares.
class SparedPair : public Table {
public:
    SparedPair(const Table& profile, const SparedTable& table) : Table(profile), m_table(table) {}

    SparedRows rows() { return readSpared(database().query(m_table.select)); }

    SparedRows spares() {
        return readSpared(database().query(
            "SELECT key, tag, conversation, sealed FROM spares WHERE source = ?", QString(m_table.name)));
    }

    bool opens(const SparedRow& row) { return vault().tryOpen(m_table.cellOf(row), row.sealed).has_value(); }

    void mend(Findings& findings) {
        const SparedRows copies = spares();
        SparedRows sound;
        std::vector<SparedRow> damaged;
        for (const auto& [key, row] : rows()) {
            if (opens(row))
                sound.emplace(key, row);
            else
                damaged.push_back(row);
        }
        if (damaged.empty() && sound == copies)
            return;

        for (const SparedRow& row : damaged)
            database().execute(m_table.remove, row.key);
        qint64 restored = 0;
        for (const auto& [key, copy] : copies) {
            if (!opens(copy))
                findings.note(u"spares"_s);
            else if (!sound.contains(key) && insert(copy))
                ++restored;
        }
        for (const SparedRow& row : damaged) {
            const auto copy = copies.find(row.key);
            const bool isBack = (copy != copies.end() && opens(copy->second)) || correct(row);
            findings.note(m_table.name, isBack ? QByteArray() : row.sealed);
        }
        for (qint64 missing = restored - std::ssize(damaged); missing > 0; --missing)
            findings.note(m_table.name);
        replaceSpares();
    }

private:
    bool insert(const SparedRow& row) {
        return database().execute(m_table.insert, row.key, row.tag, row.conversation, row.sealed) > 0;
    }

    /// For a row that has no spare, as in a profile that was damaged under release 0.1.
    bool correct(SparedRow row) {
        const Cell cell = m_table.cellOf(row);
        const auto isAuthentic = [&](ByteView sealed) { return vault().tryOpen(cell, sealed).has_value(); };
        if (const auto binding = vault().trueRow(cell, row.sealed))
            m_table.bind(row, *binding);
        else if (const auto sealed = row.sealed.size() <= LargestCorrected
                                         ? withoutFlippedBit(row.sealed, isAuthentic)
                                         : std::nullopt)
            row.sealed = *sealed;
        else
            return false;
        insert(row);
        return true;
    }

    void replaceSpares() {
        const QString source = m_table.name;
        database().execute(
            "DELETE FROM spares WHERE source = ? OR source NOT IN ('key_slots', 'settings', 'peers',"
            " 'conversations', 'group_views', 'group_changes')",
            source);
        for (const auto& [key, row] : rows())
            database().execute("INSERT INTO spares VALUES (?, ?, ?, ?, ?)", source, key, row.tag,
                               row.conversation, row.sealed);
    }

    const SparedTable& m_table;
};

} // namespace

/// The triggers are temporary so that a stray write by another program cannot reach both copies.
Result<> keepSpares(sql::Database& database) {
    const QString copy =
        u"INSERT INTO spares VALUES ('%1', CAST(new.%2 AS TEXT), %3, new.sealed) ON CONFLICT DO UPDATE"
        " SET tag = excluded.tag, conversation = excluded.conversation, sealed = excluded.sealed"_s;
    const QString erase = u"DELETE FROM spares WHERE source = '%1' AND key = CAST(old.%2 AS TEXT)"_s;
    for (const SparedTable& table : SparedTables) {
        const QString copyRow = copy.arg(table.name, table.key, table.binding);
        for (const auto& [event, action] :
             {std::pair("INSERT"_L1, copyRow), std::pair("UPDATE OF sealed"_L1, copyRow),
              std::pair("DELETE"_L1, erase.arg(table.name, table.key))}) {
            auto made =
                database.runAlone(u"CREATE TEMP TRIGGER \"%1 %2\" AFTER %2 ON main.%1 BEGIN %3; END"_s.arg(
                    table.name, event, action));
            if (!made)
                return made;
        }
    }
    return {};
}

bool Spares::anyOpens() {
    return std::ranges::any_of(SparedTables, [this](const SparedTable& table) {
        SparedPair pair(*this, table);
        const auto opens = [&](const auto& row) { return pair.opens(row.second); };
        return std::ranges::any_of(pair.rows(), opens) || std::ranges::any_of(pair.spares(), opens);
    });
}

void Spares::mend(Findings& findings, bool whole) {
    // Of a conversation and its spare that differ in their id, the one that has messages is right.
    if (database().execute(
            "UPDATE OR IGNORE conversations SET id = CAST(key AS INTEGER) FROM spares"
            " WHERE source = 'conversations' AND spares.tag = conversations.tag AND key != CAST(id AS TEXT)"
            " AND EXISTS (SELECT 1 FROM messages WHERE held = 0 AND messages.conversation = CAST(key AS "
            "INTEGER))") > 0)
        findings.note(u"conversations"_s);

    const bool skipChanges =
        !whole && database().integer("SELECT 1 FROM spares WHERE source = 'group_changes'") == 1;
    for (const SparedTable& table : SparedTables) {
        if (!skipChanges || table.name != "group_changes"_L1)
            SparedPair(*this, table).mend(findings);
    }
}

} // namespace sotto::store
