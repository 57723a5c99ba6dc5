#include "client/core/sync/recovery.h"

#include "common/protocol/requests.h"

namespace sotto::core {

Recovery::Recovery(const Context& context, Session& session, KeyPinning& pinning, const Managers& managers)
    : m_context(context), m_with(managers) {
    session.onLogin([this](const protocol::LoginReply& login) { atLogin(login.wentBack); });
    m_with.catchUp.onSignOfLoss([this] { askSiblingsOnce(); });
    pinning.onDevicesChanged([this](const store::Peer& peer, const protocol::DeviceList& before) {
        afterNewDevices(peer, before);
    });
    connect(&session, &Session::statusChanged, this, [this](const ConnectionStatus& status) {
        if (status.state == ConnectionStatus::State::Offline && status.cause &&
            status.cause->code == ErrorCode::Removed)
            afterShutOut();
    });
}

void Recovery::askSiblingsOnce() {
    if (!std::exchange(m_hasAskedSiblings, true))
        m_with.siblings.askForAll();
}

void Recovery::atLogin(bool serverWentBack) {
    m_hasAskedSiblings = false;
    if (serverWentBack)
        m_with.repair.resendUnconfirmed();
    if (m_with.catchUp.askIfDue()) {
        m_with.standby.takeOver();
        askSiblingsOnce();
    }
}

void Recovery::afterPutBack() {
    m_with.repair.restartChannels();
    m_with.catchUp.doubtAll();
    askSiblingsOnce();
}

void Recovery::afterNewDevices(const store::Peer& peer, const protocol::DeviceList& before) {
    const auto isDropped = [&](const protocol::DeviceRecord& device) {
        return peer.devices.find(device.id) == nullptr;
    };
    if (peer.standing != store::Standing::Self) {
        if (peer.devices.primary != before.primary)
            m_with.catchUp.tellAll(peer);
        // That device will send nothing again.
        if (std::ranges::any_of(before.devices, isDropped))
            askSiblingsOnce();
    } else if (std::ranges::any_of(before.devices, isDropped)) {
        m_with.standby.takeOver();
        m_with.siblings.askForAll();
    } else if (m_hasAskedSiblings) {
        // A copy that was put back can be older than a sibling.
        m_with.siblings.askForAll();
    }
}

void Recovery::afterShutOut() {
    // The next attempt to log in makes up for a failure.
    std::ignore = m_context.profile.write([this]() -> Result<> {
        m_with.repair.failUnsent();
        return {};
    });
}

} // namespace sotto::core
