#pragma once

#include "client/core/model/changes.h"
#include "client/core/search/segment.h"

namespace sotto::core {

/// Builds the segments that the index lacks, the newest first, each in a transaction of its own. Until then a
/// search reads them through, so nothing is lost if it never gets there.
class Indexer : public QObject {
    Q_OBJECT

public:
    Indexer(const Context& context, Changes& changes);

    /// Builds one, and gives how much of the index is there, from 0 to 100.
    Result<int> advance();

Q_SIGNALS:
    /// Only while there is much to build, as after an upgrade, and then with 100.
    void progressed(int percent);

private:
    void work();

    const Context& m_context;
    text::Folding m_folding;
    QTimer m_timer;
    /// Ascending.
    std::vector<qint64> m_missing;
    std::size_t m_missingAtFirst = 0;
};

} // namespace sotto::core
