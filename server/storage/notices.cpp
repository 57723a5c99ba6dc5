#include "server/storage/notices.h"

#include <algorithm>

namespace sotto::server {

using protocol::EnvelopeHeader;

MailHead headIn(const sql::Rows& row) {
    return {{row.integer(0), row.integer(1), row.integer(2), row.integer(3)}, row.blob(4)};
}

std::vector<MailHead> newestHeads(sql::Database& database, MailboxId mailbox) {
    auto rows = database.query("SELECT mailbox, id, sender, length(envelope), substr(envelope, 1, ?) FROM "
                               "envelopes WHERE mailbox = ? "
                               "AND id IN (SELECT max(id) FROM envelopes WHERE mailbox = ? GROUP BY "
                               "substr(envelope, ?, ?)) ORDER BY id",
                               NoticeSize, mailbox, mailbox, EnvelopeHeader::FromOffset + 1,
                               EnvelopeHeader::AddressSize);
    std::vector<MailHead> heads;
    while (rows.next())
        heads.push_back(headIn(rows));
    return heads;
}

std::map<MailboxId, MailPosition> highestPositions(std::span<const MailHead> heads) {
    std::map<MailboxId, MailPosition> highest;
    for (const MailHead& head : heads)
        highest[head.slot.mailbox] = std::max(highest[head.slot.mailbox], head.slot.position);
    return highest;
}

ExpiryPlan planExpiry(std::vector<MailHead> heads) {
    const auto position = [](const MailHead& head) { return head.slot.position; };
    std::ranges::sort(heads, std::greater(), position);
    heads.erase(std::unique(heads.begin(), heads.end(),
                            [&](const MailHead& a, const MailHead& b) { return position(a) == position(b); }),
                heads.end());

    ExpiryPlan plan;
    QSet<std::pair<MailboxId, QByteArray>> told;
    for (const auto& [slot, header] : heads) {
        const std::pair pair(slot.mailbox,
                             header.mid(EnvelopeHeader::FromOffset, EnvelopeHeader::AddressSize));
        if (told.contains(pair))
            plan.erased.push_back(slot);
        else if (slot.size > NoticeSize)
            plan.cut.push_back(slot);
        told.insert(pair);
    }
    return plan;
}

bool leaveNotices(Mailboxes& mailboxes, std::span<const Device> dropped, const Device& heir) {
    // Each stands for mail that counted against the same sender, and was no smaller.
    constexpr MailQuota Waived{std::numeric_limits<qint64>::max() / 2,
                               std::numeric_limits<qint64>::max() / 2};
    QSet<protocol::DeviceAddress> senders;
    for (const Device& device : dropped) {
        for (const MailHead& head : mailboxes.newestOfEachSender(device.mailbox)) {
            auto header = EnvelopeHeader::parse(head.header);
            if (!header || senders.contains(header->from) ||
                (header->from.account == header->to.account &&
                 (header->from.device == heir.id ||
                  std::ranges::count(dropped, header->from.device, &Device::id) > 0)))
                continue;
            header->to.device = heir.id;
            Writer notice;
            header->writeTo(notice);
            if (mailboxes.append(heir.mailbox, head.slot.sender, notice.take(), {}, Waived))
                senders.insert(header->from);
        }
    }
    return !senders.empty();
}

} // namespace sotto::server
