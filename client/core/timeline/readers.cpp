#include "client/core/timeline/readers.h"

namespace sotto::core {

Readers Readers::decode(const store::StoredAmendment& record) {
    Readers readers{static_cast<int>(record.revision)};
    for (Reader reader(record.id); reader.remaining() > 0;) {
        const QString name = reader.text();
        readers.names.insert(readers.names.cend(), name, reader.flag());
    }
    return readers;
}

Readers Readers::of(Tx tx, const store::StoredMessage& row) {
    const store::StoredAmendments all = tx.amendments().of(row.tag, row.conversation);
    const auto record = std::ranges::find(all, store::AmendmentKind::Readers, &store::StoredAmendment::kind);
    return record == all.end() ? Readers() : decode(*record);
}

store::StoredAmendment Readers::encodeFor(const store::StoredMessage& row) const {
    Writer list;
    for (const auto& [name, hasRead] : names.asKeyValueRange())
        list.text(name).flag(hasRead);
    return {.conversation = row.conversation,
            .targetAuthor = row.author,
            .targetId = row.id,
            .kind = store::AmendmentKind::Readers,
            .actor = row.author,
            .revision = audience,
            .id = list.take()};
}

bool Readers::merge(const Readers& other) {
    const Reach before = reach();
    for (const auto& [name, hasRead] : other.names.asKeyValueRange())
        names[name] = names.value(name) || hasRead;
    audience = std::max({audience, other.audience, static_cast<int>(names.size())});
    return reach() != before;
}

Reach Readers::reach() const {
    return {audience, static_cast<int>(names.size()),
            static_cast<int>(std::count(names.begin(), names.end(), true))};
}

store::Progress Readers::progress() const {
    const Reach counts = reach();
    if (counts.delivered < counts.audience)
        return store::Progress::Sent;
    return counts.read < counts.audience ? store::Progress::Delivered : store::Progress::Read;
}

} // namespace sotto::core
