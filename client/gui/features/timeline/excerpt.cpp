#include "client/gui/features/timeline/excerpt.h"

#include "client/core/api/conversations.h"

namespace sotto::gui {
namespace {

Result<Excerpt> excerptAround(core::Client& client, const QString& name, qint64 lamport,
                              Excerpt::Landing landing) {
    constexpr int Page = Excerpt::PageSize;
    const auto before = client.conversations().pageBefore(name, lamport, Page);
    const auto after = before ? client.conversations().pageAfter(name, lamport - 1, Page) : before;
    if (!after)
        return after.error();
    Excerpt excerpt{*before + *after, before->size() < Page, after->size() < Page,
                    readFirstUnread(client, name), landing};
    excerpt.moveMarker();
    return excerpt;
}

} // namespace

qint64 readFirstUnread(core::Client& client, const QString& name) {
    const auto first = client.conversations().firstUnread(name);
    return first ? first->value_or(0) : 0;
}

Result<Excerpt> Excerpt::latest(core::Client& client, const QString& name) {
    const auto page = client.conversations().pageBefore(name, std::nullopt, PageSize);
    if (page.is(ErrorCode::UnknownUser))
        return Excerpt{{}, true, true};
    if (!page)
        return page.error();
    Excerpt excerpt{*page, page->size() < PageSize, true, readFirstUnread(client, name)};
    excerpt.moveMarker();
    return excerpt;
}

Result<Excerpt> Excerpt::atFirstUnread(core::Client& client, const QString& name) {
    const qint64 first = readFirstUnread(client, name);
    return first == 0 ? latest(client, name) : excerptAround(client, name, first, Landing::Marker);
}

Result<Excerpt> Excerpt::atEntry(core::Client& client, const QString& name, qint64 row, qint64 lamport) {
    auto excerpt = excerptAround(client, name, lamport, Landing::Target);
    if (excerpt)
        excerpt->targetRow = row;
    return excerpt;
}

Result<Excerpt> Excerpt::atPlace(core::Client& client, const Place& place) {
    const QString& name = place.conversation;
    if (!place.atEnd) {
        auto excerpt = excerptAround(client, name, place.lamport, Landing::Place);
        if (excerpt)
            excerpt->place = place;
        return excerpt;
    }
    if (readFirstUnread(client, name) > place.lamport)
        return atFirstUnread(client, name);
    // Older unread entries were passed over, and stay where they are.
    const auto since = client.conversations().pageAfter(name, place.lamport, PageSize);
    const QList<core::Entry> news = since ? *since : QList<core::Entry>();
    const auto unread = std::ranges::find_if(news, &core::Entry::unread);
    if (unread == news.end())
        return latest(client, name);
    auto excerpt = excerptAround(client, name, unread->lamport, Landing::Marker);
    if (excerpt)
        excerpt->markerRow = unread->row;
    return excerpt;
}

void Excerpt::moveMarker() {
    const auto first = std::ranges::find_if(std::as_const(entries), &core::Entry::unread);
    const bool isHere = first != entries.cend() && (hasStart || firstUnread >= entries.constFirst().lamport);
    markerRow = isHere ? first->row : 0;
}

} // namespace sotto::gui
