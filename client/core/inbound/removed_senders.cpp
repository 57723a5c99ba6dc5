#include "client/core/inbound/removed_senders.h"

#include "client/core/model/peers.h"
#include "client/core/outbound/former_devices.h"
#include "common/protocol/json.h"
#include "common/protocol/requests.h"

namespace sotto::core {

RemovedSenders::RemovedSenders(const Context& context, Session& session, TeamSync& team,
                               Colleagues& colleagues, Timeline& timeline)
    : m_context(context), m_session(session), m_team(team), m_colleagues(colleagues), m_timeline(timeline) {}

void RemovedSenders::lookUp(const protocol::DeviceAddress& sender, const Callback<>& done) {
    const auto takeReply = [this, sender, done](const Result<QJsonObject>& reply) {
        if (!reply) {
            done(reply.error());
            return;
        }
        const auto list =
            protocol::DeviceList::verify(m_context.crypto, protocol::fromBase64((*reply)["device_list"_L1]));
        done(m_context.profile.write([&](Tx tx) -> Result<> {
            if (list && list->account(m_context.crypto) == sender.account)
                take(tx, sender, *list);
            return {};
        }));
    };
    m_team.fetch([this, sender, done, takeReply](const Result<>& fetched) {
        // The session has ended by then.
        if (!fetched) {
            done(ErrorCode::Disconnected);
            return;
        }
        const QJsonObject fields{{u"account"_s, sender.account.toHex()},
                                 {u"device"_s, QString::number(sender.device)}};
        m_session.request(protocol::op::RemovedList, fields, takeReply);
    });
}

void RemovedSenders::take(Tx tx, const protocol::DeviceAddress& sender, const protocol::DeviceList& list) {
    const auto known = tx.peers().find(sender.account);
    const protocol::DeviceRecord* device = list.find(sender.device);
    if (device == nullptr || (known && known->standing == store::Standing::Self))
        return;
    // A device that is known to have been dropped stays so.
    if (known && known->devices.number > 0 &&
        (sender.device < known->devices.nextDeviceId ||
         list.checkFollows(m_context.crypto, known->devices).is(ErrorCode::ForkedDeviceList)))
        return;
    // The team says otherwise, so the server may be speaking for a stolen device.
    if (known && protocol::isColleague(known->role)) {
        m_timeline.addLostOfDevice(tx, *known, sender.device);
        return;
    }
    store::Peer peer =
        known ? *known : peers::addStranger(tx, sender.account, placeholderName(sender.account));
    peers::setGone(tx, peer, true);
    FormerDevices::add(tx, peer.id, *device);
    if (peer.standing != store::Standing::Unresolved)
        return;
    // A group's word for their name is not enough to write under it.
    peers::rename(tx, peer, placeholderName(sender.account));
    m_colleagues.takeFormer(tx, m_team.log(tx), sender.account);
}

} // namespace sotto::core
