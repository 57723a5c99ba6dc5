#pragma once

#include "client/core/model/context.h"
#include "client/core/model/types.h"
#include "client/core/search/text_peek.h"
#include "client/text/folding.h"

namespace sotto::core {

/// What a message can be found by.
struct Findable {
    /// Both are folded.
    QStringView text;
    QString author;
    WallTime time{};
    bool hasFile = false;
    bool mayHaveLink = false;
};

/// The index and the search both read messages through this, so that they agree.
class FindableReader {
public:
    using Tx = store::Transaction<store::MessageStore>;

    FindableReader(const Context& context, text::Folding& folding) : m_context(context), m_folding(folding) {}

    /// Nothing for a row that is no message. Valid until the folding is used again.
    std::optional<Findable> read(Tx tx, const store::MessageGlimpse& message);

private:
    Findable fold(QStringView text, ByteView author, WallTime time, bool hasFile);

    const Context& m_context;
    text::Folding& m_folding;
    TextPeek m_peek;
    QByteArray m_lastAuthor;
    QString m_lastAuthorFolded;
};

} // namespace sotto::core
