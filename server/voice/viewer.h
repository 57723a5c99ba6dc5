#pragma once

#include "common/net/video/outlet.h"

#include <map>

namespace sotto::server {

/// The video that one seat is sent: of each track that it looks at, the best that its own link carries.
class Viewer {
public:
    using Demands = std::map<protocol::VoiceSource, protocol::VideoDemand>;

    void lookAt(const protocol::VideoViews& views, protocol::MediaTime now);
    /// Shares the link out anew, and adds what that asks of the senders.
    void allot(Demands& demands);
    /// For every piece in the call.
    void offer(const protocol::VideoPiece& piece, protocol::MediaTime now);

    net::VideoOutlet outlet;

private:
    struct Watch {
        protocol::VideoView view;
        /// How many of the track's steps it is given. With none it is paused.
        int steps = 0;
        /// The grade of which it has had a key frame, and every frame that is needed since.
        std::optional<int> grade;
        std::optional<std::uint32_t> keyFrame;
        std::optional<protocol::MediaTime> lastKeyPiece;
        /// When the sender will have earned all that it has sent.
        protocol::MediaTime paidUntil{};
        protocol::MediaTime nextDiscard{};
    };

    void shareOut();
    void interrupt(Watch& watch, protocol::MediaTime now);
    static bool mayDiscard(Watch& watch, protocol::MediaTime now);

    std::vector<Watch> m_watches;
    bool m_hasLookedAway = false;
};

} // namespace sotto::server
