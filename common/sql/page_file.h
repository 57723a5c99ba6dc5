#pragma once

// Reads an SQLite file without SQLite, which gives up at the first fault. Nothing in the file is trusted.
// The format: https://sqlite.org/fileformat2.html

#include "common/base/bytes.h"

#include <QFile>
#include <QHash>
#include <QVariant>

#include <vector>

namespace sotto::sql {

using PageNumber = std::uint32_t;

/// A table with row ids is one kind of B-tree. An index, or a table without them, is the other.
enum class TreeKind : std::uint8_t { Table, Index };

struct Record {
    /// Only in a TreeKind::Table.
    qint64 rowId = 0;
    /// With zeros for what lay on a lost overflow page.
    QByteArray bytes;
    /// Empty if the bytes are no record.
    QVariantList values;
};

struct TreePage {
    std::vector<PageNumber> children;
    std::vector<Record> records;
};

/// The pages of a database as of the last commit in its write-ahead log.
class PageFile {
public:
    explicit PageFile(const QString& path);

    /// Whether the file starts as every database that Database makes does.
    static bool hasSoundHeader(const QString& path);

    bool isOpen() const { return m_file.isOpen(); }
    PageNumber pageCount() const { return m_pageCount; }
    /// What the header gives as the `user_version`.
    qint64 version();

    /// Reads it as a leaf, whatever it claims to be.
    TreePage asLeaf(PageNumber number, TreeKind kind);
    /// Nothing unless it claims to be a leaf of this kind.
    std::optional<TreePage> leaf(PageNumber number, TreeKind kind);
    /// Nothing unless it claims to be an interior page of this kind.
    std::optional<TreePage> interior(PageNumber number, TreeKind kind);

private:
    void indexLog();
    /// Zeros if it cannot be read.
    QByteArray page(PageNumber number);
    Record record(ByteView cell, TreeKind kind);

    QFile m_file;
    QFile m_log;
    PageNumber m_pageCount = 0;
    /// Where the log has a page's latest content.
    QHash<PageNumber, qint64> m_logged;
};

} // namespace sotto::sql
