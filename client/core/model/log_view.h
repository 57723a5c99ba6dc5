#pragma once

#include "client/core/model/context.h"

#include <set>

namespace sotto::core {

/// What this device knows of the server's directory log.
struct LogView {
    using Tx = store::Transaction<store::SettingStore>;

    /// The hash of the CA that signed these heads, and of those before it.
    crypto::Digest authority;
    std::vector<crypto::Digest> formerAuthorities;
    /// Signed. Empty until the first check.
    QByteArray head;
    /// Signed ones, through which the log has yet to be shown to have gone.
    QByteArrayList unchecked;
    /// The number of a list that a device says its account has, and that the server has not given.
    std::map<store::PeerDevice, std::uint32_t> awaitedLists;
    /// The team's size and digest in earlier heads of this epoch, which its records have yet to bear out.
    std::set<std::pair<std::uint32_t, crypto::Digest>> teamMarks;
    /// One above the epoch in which the server last took the user for a colleague, or zero.
    std::uint32_t colleagueIn = 0;
    /// The server has gone back, and has yet to be given contacts' device lists again.
    bool owesLists = false;
    std::optional<Error> lie;

    static constexpr QLatin1StringView Setting{"directory log"};

    static LogView load(Tx tx);
    QByteArray encode() const;
    void save(Tx tx) const;

    /// Whether `peer` may have unlinked a device that is still listed here.
    bool awaitsListOf(const store::Peer& peer) const;
};

/// What each message tells its reader of its sender's view.
struct LogNote {
    using Tx = store::Transaction<store::SettingStore>;
    /// The start of the CA's hash.
    using Authority = FixedBytes<8, struct AuthorityPrefixRole>;

    Authority authority;
    /// Of the sender's own account.
    std::uint32_t listNumber = 0;
    QByteArray head;

    static Authority prefixOf(const crypto::Digest& authority);
    static std::optional<LogNote> parse(ByteView encoded);
    /// Encoded. Empty until the first check.
    static QByteArray own(Tx tx);
    void saveAsOwn(Tx tx) const;
};

} // namespace sotto::core
