#include "client/core/search/findable.h"

#include "client/core/model/message_kinds.h"
#include "client/core/search/query.h"
#include "client/core/timeline/entries.h"

namespace sotto::core {

std::optional<Findable> FindableReader::read(Tx tx, const store::MessageGlimpse& message) {
    if (const auto text = message.amended ? std::nullopt : m_peek.textOf(message.json)) {
        const WallTime time =
            m_peek.time() > WallTime() ? std::min(m_peek.time(), message.storedAt) : message.storedAt;
        return fold(*text, m_peek.importedAuthor().isEmpty() ? message.authorName : m_peek.importedAuthor(),
                    time, false);
    }
    const Entry entry = toEntry(tx, m_context, tx.messages().get(message.row), {});
    if (!has(entry.kind, Searchable))
        return std::nullopt;
    return fold(searchedText(entry),
                (entry.importedAuthor.isEmpty() ? entry.from : entry.importedAuthor).toUtf8(), entry.time,
                entry.file.has_value());
}

Findable FindableReader::fold(QStringView text, ByteView author, WallTime time, bool hasFile) {
    if (author != m_lastAuthor) {
        m_lastAuthor = author.toByteArray();
        m_lastAuthorFolded = m_folding.needle(QString::fromUtf8(author));
    }
    const QStringView folded = m_folding.fold(text);
    return {folded, m_lastAuthorFolded, time, hasFile,
            folded.contains(u':') && (folded.contains(u"://") || folded.contains(u"mailto:"))};
}

} // namespace sotto::core
