#include "common/sql/salvage.h"

#include <QScopeGuard>

#include <map>

namespace sotto::sql {
namespace {

constexpr QLatin1StringView RowId("_rowid_");

/// One value of a record.
struct Field {
    QString name;
    /// As a STRICT table declares it. Empty for the column that stands for the row id, which is stored as
    /// NULL.
    QString type;
    bool nullable = false;
    /// A row from before its column was added lacks it.
    bool hasDefault = false;

    bool accepts(const QVariant& value) const {
        if (!value.isValid())
            return nullable || type.isEmpty();
        const int id = value.typeId();
        return type == "ANY"_L1 || type == (id == QMetaType::LongLong  ? "INTEGER"_L1
                                            : id == QMetaType::QString ? "TEXT"_L1
                                                                       : "BLOB"_L1);
    }
};

/// A table or an index.
struct Tree {
    QString name;
    TreeKind kind = TreeKind::Table;
    PageNumber root = 0;
    std::vector<Field> fields;
    bool unique = false;
    std::vector<Tree> indexes;
    /// Some of its pages or rows were not where, or what, they should be.
    bool broken = false;

    bool fits(const Record& record) const {
        const auto count = static_cast<std::size_t>(record.values.size());
        if (count == 0 || count > fields.size())
            return false;
        for (std::size_t index = 0; index < fields.size(); ++index) {
            if (index < count ? !fields[index].accepts(record.values[static_cast<qsizetype>(index)])
                              : !fields[index].hasDefault)
                return false;
        }
        return true;
    }

    bool fitsAny(const TreePage& page) const {
        return std::ranges::any_of(page.records, [this](const Record& record) { return fits(record); });
    }
};

/// By column.
using Row = std::map<QString, QVariant>;

/// What the indexes hold of a row that its table lacks.
struct Remnant {
    Row row;
    /// The part of `row` that no other row can have.
    Row key;
    int entries = 0;
};

std::vector<Field> fieldsOfTable(Database& database, const QString& table, bool hasRowIds) {
    const bool hasOneKey =
        database.integer("SELECT count(*) FROM pragma_table_info(?) WHERE pk > 0", table) == 1;
    std::vector<Field> fields;
    for (Rows rows = database.query(
             "SELECT name, type, \"notnull\", dflt_value IS NOT NULL, pk FROM pragma_table_info(?)", table);
         rows.next();) {
        const bool isKey = rows.integer(4) > 0;
        const bool isRowId = hasRowIds && hasOneKey && isKey && rows.text(1) == "INTEGER"_L1;
        fields.push_back({rows.text(0), isRowId ? QString() : rows.text(1), rows.integer(2) == 0 && !isKey,
                          rows.integer(3) != 0});
    }
    return fields;
}

std::vector<Field> fieldsOfIndex(Database& database, const QString& index,
                                 const std::vector<Field>& columns) {
    std::vector<Field> fields;
    for (Rows rows = database.query("SELECT cid FROM pragma_index_xinfo(?)", index); rows.next();) {
        const qint64 column = rows.integer(0);
        const bool isRowId = column < 0 || columns[column].type.isEmpty();
        fields.push_back(isRowId ? Field{RowId, u"INTEGER"_s} : columns[column]);
    }
    return fields;
}

/// With the roots that they have in `database`. The counters of AUTOINCREMENT come first, as inserts read
/// them.
std::vector<Tree> tablesOf(Database& database) {
    std::vector<Tree> tables;
    for (Rows rows =
             database.query("SELECT name, wr, rootpage FROM sqlite_schema JOIN pragma_table_list USING "
                            "(name) ORDER BY name != 'sqlite_sequence', rootpage");
         rows.next();)
        tables.push_back({rows.text(0), rows.integer(1) != 0 ? TreeKind::Index : TreeKind::Table,
                          static_cast<PageNumber>(rows.integer(2))});
    for (Tree& table : tables) {
        const std::vector<Field> columns =
            table.name == "sqlite_sequence"_L1
                ? std::vector<Field>{{u"name"_s, u"TEXT"_s}, {u"seq"_s, u"INTEGER"_s}}
                : fieldsOfTable(database, table.name, table.kind == TreeKind::Table);
        table.fields = table.kind == TreeKind::Table ? columns : fieldsOfIndex(database, table.name, columns);
        for (Rows rows = database.query("SELECT name, rootpage, \"unique\" FROM pragma_index_list(?) JOIN "
                                        "sqlite_schema USING (name)",
                                        table.name);
             rows.next();)
            table.indexes.push_back({rows.text(0), TreeKind::Index, static_cast<PageNumber>(rows.integer(1)),
                                     fieldsOfIndex(database, rows.text(0), columns), rows.integer(2) != 0});
    }
    return tables;
}

class Salvage {
public:
    Salvage(PageFile& from, Database& to) : m_from(from), m_to(to), m_claimed(from.pageCount() + 1) {}

    void run() {
        m_tables = tablesOf(m_to);
        findRoots();
        for (Tree& table : m_tables)
            walk(table, [&](const Record& record) { copy(table, record); });
        adoptOrphans();
        for (Tree& table : m_tables) {
            if (table.kind == TreeKind::Table)
                recoverFromIndexes(table);
        }
        for (const auto& [table, row] : m_displaced)
            insert(table, row);
    }

private:
    using Visit = std::function<void(const Record&)>;

    /// A tree that the file's schema no longer names has most likely stayed where a new file has it.
    void findRoots() {
        const Field text{{}, u"TEXT"_s, true};
        Tree schema{{}, TreeKind::Table, 1, {text, text, text, {{}, u"INTEGER"_s}, text}};
        QHash<QString, PageNumber> roots;
        const auto note = [&](const Record& record) {
            if (schema.fits(record))
                roots.insert(record.values[1].toString(), record.values[3].toUInt());
        };
        walk(schema, note);
        for (PageNumber number = 2; schema.broken && number <= m_from.pageCount(); ++number)
            std::ranges::for_each(m_from.leaf(number, TreeKind::Table).value_or(TreePage()).records, note);

        const QList<PageNumber> taken = roots.values();
        const auto place = [&](Tree& tree) {
            tree.root = roots.value(tree.name, taken.contains(tree.root) ? 0 : tree.root);
        };
        for (Tree& table : m_tables) {
            place(table);
            std::ranges::for_each(table.indexes, place);
        }
    }

    /// The rows decide whether a page is a leaf, since the byte that says so may be the damaged one.
    std::optional<TreePage> pageOf(const Tree& tree, PageNumber number) {
        if (number == 0 || number > m_from.pageCount() || m_claimed[number])
            return std::nullopt;
        if (TreePage leaf = m_from.asLeaf(number, tree.kind); tree.fitsAny(leaf))
            return leaf;
        if (auto interior = m_from.interior(number, tree.kind))
            return interior;
        auto leaf = m_from.leaf(number, tree.kind);
        return leaf && leaf->records.empty() ? leaf : std::nullopt;
    }

    void walk(Tree& tree, const Visit& visit) {
        for (std::vector<PageNumber> ahead{tree.root}; !ahead.empty();) {
            const PageNumber number = ahead.back();
            ahead.pop_back();
            const auto page = pageOf(tree, number);
            if (!page) {
                tree.broken = true;
                continue;
            }
            m_claimed[number] = true;
            std::ranges::for_each(page->records, visit);
            ahead.insert(ahead.end(), page->children.rbegin(), page->children.rend());
        }
    }

    /// Free pages hold no old rows, because deleted content is overwritten.
    void adoptOrphans() {
        for (PageNumber number = 2; number <= m_from.pageCount(); ++number) {
            if (m_claimed[number])
                continue;
            if (const auto page = m_from.leaf(number, TreeKind::Table))
                adopt(*page, TreeKind::Table);
        }
        // The pages of a table without row ids look like those of an index, so the indexes take theirs first.
        if (std::ranges::none_of(
                m_tables, [](const Tree& table) { return table.kind == TreeKind::Index && table.broken; }))
            return;
        const std::vector<bool> claimedByTables = m_claimed;
        for (Tree& table : m_tables) {
            for (Tree& index : table.indexes)
                walk(index, [](const Record&) {});
        }
        for (PageNumber number = 2; number <= m_from.pageCount(); ++number) {
            const auto page = m_claimed[number] ? std::nullopt : m_from.leaf(number, TreeKind::Index);
            if (page)
                adopt(*page, TreeKind::Index);
        }
        m_claimed = claimedByTables;
    }

    void adopt(const TreePage& page, TreeKind kind) {
        std::vector<Tree*> fitting;
        for (Tree& table : m_tables) {
            if (table.kind == kind && table.fitsAny(page))
                fitting.push_back(&table);
        }
        const auto broken = std::ranges::find_if(fitting, &Tree::broken);
        if (broken == fitting.end() && (kind == TreeKind::Index || fitting.size() != 1))
            return;
        Tree& owner = broken != fitting.end() ? **broken : *fitting.front();
        for (const Record& record : page.records)
            copy(owner, record);
    }

    void copy(Tree& table, const Record& record) {
        if (!table.fits(record)) {
            table.broken = true;
            m_unreadable[{table.name, record.rowId}] = record.bytes;
            return;
        }
        Row row = rowOf(table, record);
        if (table.kind == TreeKind::Table)
            row[RowId] = record.rowId;
        if (!insert(table.name, row) && row.erase(RowId) > 0) {
            // One of two rows has a wrong id. This one gets a new id, once all others have theirs.
            table.broken = true;
            m_displaced.emplace_back(table.name, std::move(row));
        }
    }

    static Row rowOf(const Tree& tree, const Record& record) {
        Row row;
        for (qsizetype index = 0; index < record.values.size(); ++index) {
            if (const Field& field = tree.fields[index]; !field.type.isEmpty())
                row[field.name] = record.values[index];
        }
        return row;
    }

    std::map<qint64, Remnant> remnantsOf(Tree& table) {
        const QString lookUp = u"SELECT 1 FROM %1 WHERE %2 = ?"_s.arg(table.name, RowId);
        std::map<qint64, Remnant> remnants;
        for (Tree& index : table.indexes) {
            walk(index, [&](const Record& entry) {
                if (!index.fits(entry) || execute(lookUp, {entry.values.last()}).next())
                    return;
                Remnant& remnant = remnants[entry.values.last().toLongLong()];
                Row known = rowOf(index, entry);
                known.erase(RowId);
                if (index.unique)
                    remnant.key = known;
                remnant.row.merge(known);
                ++remnant.entries;
            });
        }
        return remnants;
    }

    void recoverFromIndexes(Tree& table) {
        for (auto& [id, remnant] : remnantsOf(table)) {
            // A single entry against a table that seems whole is more likely wrong itself.
            if ((!table.broken && remnant.entries < 2) || renumber(table, id, remnant.key))
                continue;
            remnant.row[RowId] = id;
            for (const Field& field : table.fields) {
                if (field.type.isEmpty() || field.nullable || field.hasDefault)
                    continue;
                const bool isLast = field.type == "BLOB"_L1 && &field == lastBlobOf(table);
                const QByteArray left = isLast ? m_unreadable[{table.name, id}] : QByteArray();
                remnant.row.try_emplace(field.name, field.type == "BLOB"_L1
                                                        ? QVariant(left.isEmpty() ? ""_ba : left)
                                                        : QVariant(qint64{0}));
            }
            insert(table.name, remnant.row);
        }
    }

    /// It takes what is left of the bytes of a row that became a stub.
    static const Field* lastBlobOf(const Tree& table) {
        const auto last = std::find_if(table.fields.rbegin(), table.fields.rend(),
                                       [](const Field& field) { return field.type == "BLOB"_L1; });
        return last == table.fields.rend() ? nullptr : &*last;
    }

    /// Gives the row with this key, if there is one, the id that its index entries name.
    bool renumber(const Tree& table, qint64 id, const Row& key) {
        QStringList conditions;
        QVariantList values{id};
        for (const auto& [column, value] : key) {
            conditions.append(u"\"%1\" = ?"_s.arg(column));
            values.append(value);
        }
        const QString statement =
            u"UPDATE %1 SET %2 = ? WHERE %3"_s.arg(table.name, RowId, conditions.join(" AND "_L1));
        return !key.empty() && execute(statement, values).changedRows() > 0;
    }

    /// False if another row has its id or key.
    bool insert(const QString& table, const Row& row) {
        QStringList columns;
        QVariantList values;
        for (const auto& [column, value] : row) {
            columns.append(u'"' + column + u'"');
            values.append(value);
        }
        const QString statement = u"INSERT OR IGNORE INTO %1 (%2) VALUES (%3)"_s.arg(
            table, columns.join(u','), QStringList(values.size(), u"?"_s).join(u','));
        return execute(statement, values).changedRows() > 0;
    }

    Statement& execute(const QString& statement, const QVariantList& values) {
        std::unique_ptr<Statement>& query = m_statements[statement];
        if (!query)
            query = m_to.prepare(statement);
        query->runWith(values);
        return *query;
    }

    PageFile& m_from;
    Database& m_to;
    std::vector<Tree> m_tables;
    /// By page number: a tree has taken it.
    std::vector<bool> m_claimed;
    std::map<std::pair<QString, qint64>, QByteArray> m_unreadable;
    std::vector<std::pair<QString, Row>> m_displaced;
    std::map<QString, std::unique_ptr<Statement>> m_statements;
};

} // namespace

Result<> salvage(PageFile& from, Database& to) {
    if (auto unchecked = to.runAlone(u"PRAGMA foreign_keys = OFF"_s); !unchecked)
        return unchecked;
    const auto check = qScopeGuard([&] { std::ignore = to.runAlone(u"PRAGMA foreign_keys = ON"_s); });
    return to.write([&]() -> Result<> {
        Salvage(from, to).run();
        return {};
    });
}

} // namespace sotto::sql
