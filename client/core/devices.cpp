#include "client/core/devices.h"

#include "client/core/devices/link_host.h"

namespace sotto::core {

Devices::Devices(const Context& context, Session& session, Directory& directory, KeyPinning& pinning,
                 Inbox& inbox)
    : m_context(context), m_session(session), m_directory(directory), m_pinning(pinning), m_inbox(inbox) {
    connect(&session, &Session::wentOnline, this, [this] {
        if (!m_host)
            withdrawGrant([](const Result<>&) {});
    });
}

Devices::~Devices() = default;

bool Devices::isPrimary() const {
    return m_context.account.isPrimary();
}

Result<QList<Device>> Devices::list() {
    return m_context.profile.read([this]() -> Result<QList<Device>> {
        const protocol::DeviceList own = m_context.self().devices;
        QList<Device> devices;
        for (const protocol::DeviceRecord& device : own.devices)
            devices.append(
                {device.id, device.id == m_context.account.address.device, device.id == own.primary});
        return devices;
    });
}

void Devices::refresh(Callback<> done) {
    m_directory.lookUp(
        m_context.account.address.account,
        [done = std::move(done)](const Result<Contact>& found) { done(found ? Result<>() : found.error()); });
}

void Devices::link(Callback<Device> done) {
    cancelLink();
    const auto devices = list();
    std::optional<Error> refusal;
    if (!devices)
        refusal = devices.error();
    else if (!isPrimary())
        refusal = {ErrorCode::NotPrimary, {}};
    else if (devices->size() >= protocol::MaxDevices)
        refusal = {ErrorCode::TooManyDevices, {}};
    else if (!m_session.isOnline())
        refusal = {ErrorCode::Disconnected, {}};
    if (refusal) {
        QTimer::singleShot(0, this, [done = std::move(done), error = *refusal] { done(error); });
        return;
    }

    m_linked = std::move(done);
    m_host = std::make_unique<LinkHost>(m_context, m_session, m_directory, m_inbox);
    connect(m_host.get(), &LinkHost::ready, this, &Devices::linkReady);
    connect(m_host.get(), &LinkHost::taken, this, &Devices::linkTaken);
    connect(m_host.get(), &LinkHost::ended, this, &Devices::endLink);
    m_host->start();
}

void Devices::cancelLink() {
    if (m_host)
        endLink(Error{ErrorCode::Cancelled, {}});
}

void Devices::endLink(const std::optional<Error>& error) {
    const protocol::DeviceId granted = m_host->granted();
    if (error)
        m_host->withdraw();
    // It may be in the middle of a signal.
    LinkHost* host = m_host.release();
    host->disconnect(this);
    host->setParent(this);
    host->deleteLater();

    const Callback<Device> done = std::exchange(m_linked, nullptr);
    if (error)
        withdrawGrant([done, cause = *error](const Result<>&) { done(cause); });
    else
        QTimer::singleShot(0, this, [done, granted] { done(Device{granted}); });
}

/// A device that was granted a list may have joined with it, or may yet. Another list puts an end to both.
void Devices::withdrawGrant(Callback<> done) {
    const auto granted = m_context.profile.read([this]() -> Result<quint32> { return openGrant(m_context); });
    if (!granted || *granted == 0) {
        QTimer::singleShot(0, this, [done = std::move(done)] { done({}); });
        return;
    }
    unlink(*granted, std::move(done));
}

void Devices::unlink(quint32 id, Callback<> done) {
    refresh([this, id, done = std::move(done)](const Result<>& refreshed) {
        const auto devices =
            refreshed ? m_context.profile.read([&] { return signWithout(id); }) : refreshed.error();
        if (!devices) {
            done(devices.error());
            return;
        }
        // The server first: if this device dies in between, its next login fetches the list.
        m_session.request(protocol::op::PublishDevices,
                          {{u"device_list"_s, protocol::toBase64(devices->encoded)}},
                          [this, id, done, list = *devices](const Result<QJsonObject>& reply) {
                              done(!reply ? reply.error() : m_context.profile.write([&] {
                                  if (openGrant(m_context) == id)
                                      setOpenGrant(m_context, 0);
                                  store::Peer self = m_context.self();
                                  return m_pinning.updateDevices(self, list);
                              }));
                          });
    });
}

Result<protocol::DeviceList> Devices::signWithout(quint32 id) {
    if (!isPrimary())
        return ErrorCode::NotPrimary;
    if (id == 0)
        return Error{ErrorCode::NoSuchDevice, u"0"_s};
    if (id == m_context.account.address.device)
        return ErrorCode::IsThisDevice;
    protocol::DeviceList devices = nextDeviceList(m_context);
    if (std::erase_if(devices.devices,
                      [id](const protocol::DeviceRecord& device) { return device.id == id; }) == 0 &&
        openGrant(m_context) != id)
        return Error{ErrorCode::NoSuchDevice, QString::number(id)};
    devices.nextDeviceId = std::max(devices.nextDeviceId, id + 1);
    devices.sign(*identityOf(m_context));
    return devices;
}

} // namespace sotto::core
