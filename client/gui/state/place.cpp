#include "client/gui/state/place.h"

#include "common/base/encoding.h"

namespace sotto::gui {

QByteArray Place::encode() const {
    return Writer()
        .text(conversation)
        .flag(atEnd)
        .u64(static_cast<std::uint64_t>(row))
        .u64(static_cast<std::uint64_t>(lamport))
        .u32(static_cast<std::uint32_t>(bottom))
        .take();
}

Place Place::decode(const QByteArray& stored) {
    Reader reader(stored);
    const Place place{.conversation = reader.text(),
                      .atEnd = reader.flag(),
                      .row = static_cast<qint64>(reader.u64()),
                      .lamport = static_cast<qint64>(reader.u64()),
                      .bottom = static_cast<int>(reader.u32())};
    return reader.ok() ? place : Place();
}

} // namespace sotto::gui
