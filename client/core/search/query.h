#pragma once

#include "client/core/model/types.h"

namespace sotto::core {

struct SearchQuery {
    enum class Holding : std::uint8_t { Anything, File, Link };

    /// Parts of words, in any order, and "phrases". With none of those and no filter, it finds nothing.
    QString text;
    /// A user name or a group's id; empty for all chats.
    QString conversation;
    /// One chat goes by its display order, and all chats by the order of arrival.
    bool oldestFirst = false;

    /// A user name, or the author of what was imported.
    QString from;
    /// From this time on, and before that one.
    WallTime after{};
    WallTime before = WallTime::max();
    Holding holding = Holding::Anything;

    bool hasFilter() const {
        return !from.isEmpty() || after != WallTime() || before != WallTime::max() ||
               holding != Holding::Anything;
    }
};

/// All of an entry that a search looks at.
QString searchedText(const Entry& entry);

} // namespace sotto::core
