#pragma once

#include "client/core/delivery/outbox.h"

namespace sotto::core {

/// Gets back what a broken channel, a gap or a restored server lost. Every function runs inside a
/// transaction.
class Repair {
public:
    Repair(const Context& context, Channels& channels, Outbox& outbox, Timeline& timeline);

    /// Asks for what could not be read, or did not come. After a failure the question opens a new channel.
    void ask(const store::PeerDevice& sender, const e2ee::ResendBody& missing);
    /// Asks for what never came at the end of a channel that its sender has left.
    void askForTail(const store::PeerDevice& sender, const e2ee::MovedBody& moved);
    /// Answers such a question, which came on the channel `arrival`.
    void resend(const store::PeerDevice& asker, const e2ee::ResendBody& missing,
                const e2ee::ChannelId& arrival);
    /// `reader` has confirmed `delivery`. What it has passed over may have left no gap: a profile that was
    /// put back uses positions a second time.
    void resendOvertaken(const store::PeerDevice& reader, qint64 delivery);
    /// Shows a placeholder for each of these that never came.
    void showLost(const store::Peer& author, const e2ee::LostBody& lost);

    /// The server has gone back in time, and may have dropped whatever no recipient has confirmed.
    void resendUnconfirmed();

private:
    bool isRecent(const store::Delivery& delivery) const;
    void reportLost(const store::PeerDevice& asker, const store::Deliveries& lost);

    const Context& m_context;
    Channels& m_channels;
    Outbox& m_outbox;
    Timeline& m_timeline;
};

} // namespace sotto::core
