#pragma once

#include "client/core/api/client.h"
#include "client/core/api/types.h"
#include "client/gui/state/place.h"

namespace sotto::gui {

/// Consecutive entries of one conversation, and where a view of them begins. The functions read one on the
/// core's thread.
struct Excerpt {
    static constexpr int PageSize = 50;

    enum class Landing : std::uint8_t { End, Marker, Target, Place };

    QList<core::Entry> entries;
    bool hasStart = false;
    bool hasEnd = false;
    /// The lamport of the conversation's first unread entry, or 0.
    qint64 firstUnread = 0;

    Landing landing = Landing::End;
    /// The Entry::row that the unread marker stands above, or 0.
    qint64 markerRow = 0;
    qint64 targetRow = 0;
    Place place;

    static Result<Excerpt> latest(core::Client& client, const QString& name);
    /// The latest, if nothing is unread.
    static Result<Excerpt> atFirstUnread(core::Client& client, const QString& name);
    static Result<Excerpt> atEntry(core::Client& client, const QString& name, qint64 row, qint64 lamport);
    /// A reader who was at the end begins with what has come since.
    static Result<Excerpt> atPlace(core::Client& client, const Place& place);

    /// Puts the marker above the first unread entry, if that is here.
    void moveMarker();
};

/// Its lamport, or 0.
qint64 readFirstUnread(core::Client& client, const QString& name);

} // namespace sotto::gui
