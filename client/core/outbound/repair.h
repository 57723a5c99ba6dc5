#pragma once

#include "client/core/outbound/outbox.h"

#include <map>

namespace sotto::core {

/// Gets back what a broken channel, a gap or a restored server lost.
class Repair {
public:
    using Tx =
        store::Transaction<store::ChannelStore, store::DeliveryStore, store::MessageStore, store::PeerStore>;

    Repair(const Context& context, Channels& channels, Outbox& outbox, Timeline& timeline);

    /// Asks for what could not be read, or did not come. After a failure the question opens a new channel.
    void ask(Tx tx, const store::PeerDevice& sender, const e2ee::ResendBody& missing);
    /// Asks for what never came at the end of a channel that its sender has left.
    void askForTail(Tx tx, const store::PeerDevice& sender, const e2ee::MovedBody& moved);
    /// Answers such a question, which came on the channel `arrival`.
    void resend(Tx tx, const store::PeerDevice& asker, const e2ee::ResendBody& missing,
                const e2ee::ChannelId& arrival);
    /// `reader` has confirmed `envelope`. What it has passed over may have left no gap: a profile that was
    /// put back uses positions a second time.
    void resendOvertaken(Tx tx, const store::PeerDevice& reader, qint64 envelope);

    /// The server has gone back in time, and may have dropped whatever no recipient has confirmed.
    void resendUnconfirmed(Tx tx);

    /// This profile has been put back. A new channel to each device has that one name the end of its last,
    /// from which all that is missing follows.
    void restartChannels(Tx tx);
    /// Any of them may have written on a channel that this profile has forgotten, which their answer names.
    void greetColleagues(Tx tx);

    /// The server has shut this device out, so what has not left will not.
    void failUnsent(Tx tx);

private:
    enum class Asking : std::uint8_t { Explicit, Implied };

    /// Or tells both ends, of those that have gone too often.
    void sendAgain(Tx tx, const store::PeerDevice& reader, const store::Deliveries& wanted, Asking asking);
    void reportLost(Tx tx, const store::PeerDevice& reader, const store::Deliveries& lost);

    const Context& m_context;
    Channels& m_channels;
    Outbox& m_outbox;
    Timeline& m_timeline;
    std::map<store::PeerDevice, int> m_repeatedFailures;
};

} // namespace sotto::core
