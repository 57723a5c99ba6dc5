#include "client/core/model/log_view.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView LogNoteSetting("log note");

} // namespace

LogView LogView::load(Tx tx) {
    const SecretBytes stored = tx.settings().get(Setting);
    Reader reader(stored.view());
    LogView view{reader.fixed<crypto::Digest>()};
    for (qsizetype left = reader.count(stored.size()); left > 0; --left)
        view.formerAuthorities.push_back(reader.fixed<crypto::Digest>());
    view.head = reader.bytes().toByteArray();
    for (qsizetype left = reader.count(stored.size()); left > 0; --left)
        view.unchecked.append(reader.bytes().toByteArray());
    for (qsizetype left = reader.count(stored.size()); left > 0; --left) {
        const store::PeerDevice device{static_cast<store::PeerId>(reader.u64()), reader.u32()};
        view.awaitedLists[device] = reader.u32();
    }
    for (qsizetype left = reader.count(stored.size()); left > 0; --left) {
        const std::uint32_t size = reader.u32();
        view.teamMarks.emplace(size, reader.fixed<crypto::Digest>());
    }
    view.colleagueIn = reader.u32();
    view.owesLists = reader.flag();
    if (reader.remaining() > 0)
        view.lie = {static_cast<ErrorCode>(reader.u8()), reader.text()};
    return view;
}

QByteArray LogView::encode() const {
    Writer writer;
    writer.raw(authority).count(formerAuthorities.size());
    for (const crypto::Digest& former : formerAuthorities)
        writer.raw(former);
    writer.bytes(head).count(unchecked.size());
    for (const QByteArray& other : unchecked)
        writer.bytes(other);
    writer.count(awaitedLists.size());
    for (const auto& [device, number] : awaitedLists)
        writer.u64(device.peer).u32(device.device).u32(number);
    writer.count(teamMarks.size());
    for (const auto& [size, digest] : teamMarks)
        writer.u32(size).raw(digest);
    writer.u32(colleagueIn).flag(owesLists);
    if (lie)
        writer.u8(static_cast<std::uint8_t>(lie->code)).text(lie->detail);
    return writer.take();
}

void LogView::save(Tx tx) const {
    if (const QByteArray encoded = encode(); tx.settings().get(Setting).view() != encoded)
        tx.settings().set(Setting, encoded);
}

bool LogView::awaitsListOf(const store::Peer& peer) const {
    return std::ranges::any_of(awaitedLists, [&](const auto& awaited) {
        return awaited.first.peer == peer.id && awaited.second > peer.devices.number &&
               peer.devices.find(awaited.first.device) != nullptr;
    });
}

LogNote::Authority LogNote::prefixOf(const crypto::Digest& authority) {
    return Reader(authority).fixed<Authority>();
}

std::optional<LogNote> LogNote::parse(ByteView encoded) {
    Reader reader(encoded);
    LogNote note{reader.fixed<Authority>(), reader.u32(), reader.rest().toByteArray()};
    return reader.ok() ? std::optional(std::move(note)) : std::nullopt;
}

QByteArray LogNote::own(Tx tx) {
    return tx.settings().get(LogNoteSetting).view().toByteArray();
}

void LogNote::saveAsOwn(Tx tx) const {
    if (const QByteArray encoded = Writer().raw(authority).u32(listNumber).raw(head).take();
        own(tx) != encoded)
        tx.settings().set(LogNoteSetting, encoded);
}

} // namespace sotto::core
