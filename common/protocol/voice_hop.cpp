#include "common/protocol/voice_hop.h"

namespace sotto::protocol {
namespace {

crypto::Nonce hopNonce(Hop::End sender, std::uint64_t counter) {
    crypto::Nonce nonce;
    qToBigEndian(static_cast<std::uint32_t>(sender), nonce.bytes.data());
    qToBigEndian(counter, &nonce.bytes[4]);
    return nonce;
}

} // namespace

Hop::Hop(const crypto::Provider& crypto, const SeatGrant& grant, End end)
    : m_gcm(crypto.gcm(crypto::Workload::Bulk)), m_ticket(grant.ticket), m_end(end) {
    m_gcm->setKey(grant.key.span());
}

ByteView Hop::seal(DatagramKind kind, ByteView body) {
    std::array<char, 1 + MaxVideoMessageSize> plaintext; // NOLINT(*-member-init): filled before it is read
    body = body.first(std::min(body.size(), MaxVideoMessageSize));
    plaintext[0] = static_cast<char>(kind);
    std::copy_n(body.data(), body.size(), &plaintext[1]);

    const MutableBytes datagram = std::span(m_sealed).first(Overhead + body.size());
    qToBigEndian(m_ticket, datagram.data());
    qToBigEndian(m_sent, &datagram[sizeof m_ticket]);
    m_gcm->seal(hopNonce(m_end, m_sent++), {datagram.data(), HeaderSize}, {plaintext.data(), 1 + body.size()},
                datagram.subspan(HeaderSize));
    return {datagram.data(), std::ssize(datagram)};
}

std::optional<Datagram> Hop::open(ByteView datagram) {
    if (datagram.size() < Overhead || datagram.size() > MaxDatagramSize)
        return std::nullopt;
    const std::uint64_t counter = Reader(datagram.sliced(sizeof m_ticket)).u64();
    const qsizetype bodySize = datagram.size() - Overhead;
    const End sender = m_end == End::Client ? End::Server : End::Client;
    if (!m_window.isFresh(counter) ||
        !m_gcm->open(hopNonce(sender, counter), datagram.first(HeaderSize), datagram.sliced(HeaderSize),
                     std::span(m_opened).first(1 + bodySize)))
        return std::nullopt;
    m_window.mark(counter);
    return Datagram{static_cast<DatagramKind>(m_opened[0]), {&m_opened[1], bodySize}};
}

} // namespace sotto::protocol
