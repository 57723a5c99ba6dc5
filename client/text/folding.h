#pragma once

#include <QHash>
#include <QStringList>

#include <optional>
#include <vector>

namespace sotto::text {

/// A part of a text, in UTF-16 units.
struct TextRange {
    qsizetype start = 0;
    qsizetype length = 0;

    bool operator==(const TextRange&) const = default;
};

/// Reduces text to what a search compares: no case, accents, width, invisible characters or runs of spaces.
/// Marks that make another letter stay: the vowel signs of Indic scripts, Japanese voicing, Cyrillic short i.
/// It remembers the characters that it has met, so keep one, and use it from one thread.
class Folding {
public:
    /// Valid until the next call.
    QStringView fold(QStringView text);
    /// What to look for in folded texts. If it is empty, nothing matches.
    QString needle(QStringView query) { return fold(query).trimmed().toString(); }

    /// What a text must hold, all of it, to match `query`: its words, and what stands in "quotation marks".
    QStringList terms(QStringView query);

    /// The first place where a search for `query` matches `text`, for highlights and excerpts.
    std::optional<TextRange> find(QStringView text, QStringView query);

private:
    QString foldCluster(QStringView cluster);

    /// By UTF-16 unit: the one unit that it folds to, or zero. Zero also if it can join the one before it.
    std::vector<char16_t> m_units;
    QHash<QString, QString> m_clusters;
    std::vector<char16_t> m_folded;
};

} // namespace sotto::text
