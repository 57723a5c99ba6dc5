#include "client/core/api/devices.h"

#include "client/core/enrol/link_host.h"
#include "client/core/enrol/open_grant.h"
#include "client/e2ee/labels.h"
#include "client/text/names.h"

#include <QPointer>

namespace sotto::core {
namespace {

/// The lowest id that a device can have of which the user has not been told. Empty while there has been none.
constexpr QLatin1StringView FirstUnreportedSetting("first unreported device");
constexpr auto GrantRetryWait = 30s;

} // namespace

Devices::Devices(const Context& context, Session& session, KeyLookup& keys, KeyPinning& pinning, Inbox& inbox,
                 DeviceNames& names, Changes& changes)
    : m_context(context), m_session(session), m_keys(keys), m_pinning(pinning), m_inbox(inbox),
      m_names(names), m_changes(changes) {
    session.onLogin([this](Tx tx, const protocol::LoginReply&) { m_names.nameByDefault(tx); });
    pinning.onDevicesChanged(std::bind_front(&Devices::noteNewDevices, this));
    connect(&session, &Session::wentOnline, this, &Devices::reviewLeftGrant);
    m_reviewAgain.setSingleShot(true);
    m_reviewAgain.callOnTimeout(this, &Devices::reviewLeftGrant);
}

Devices::~Devices() = default;

bool Devices::isPrimary() const {
    return m_context.account.isPrimary();
}

Result<> Devices::setName(const QString& name) {
    if (text::isBlank(name) || !e2ee::isLabel(name.trimmed()))
        return ErrorCode::BadDeviceName;
    return m_context.profile.write([&](Tx tx) -> Result<> {
        m_names.rename(tx, name.trimmed());
        return {};
    });
}

Result<QList<Device>> Devices::list() {
    return m_context.profile.read([this](Tx tx) -> Result<QList<Device>> {
        const protocol::DeviceList own = m_context.self(tx).devices;
        QList<Device> devices;
        for (const protocol::DeviceRecord& device : own.devices)
            devices.append({device.id, device.id == m_context.account.address.device,
                            device.id == own.primary, m_names.of(tx, device.id).name,
                            m_lastSeen.value(device.id)});
        return devices;
    });
}

void Devices::refresh(Callback<> done) {
    m_keys.lookUp(
        m_context.account.address.account, [this, done = std::move(done)](const Result<Contact>& found) {
            if (!found) {
                done(found.error());
                return;
            }
            m_session.request(protocol::op::Devices, {}, [this, done](const Result<QJsonObject>& reply) {
                if (reply)
                    m_lastSeen = lastSeenIn(*reply);
                done(reply ? Result<>() : reply.error());
            });
        });
}

void Devices::noteNewDevices(Tx tx, const store::Peer& peer, const protocol::DeviceList& before) {
    store::SettingStore settings = tx.settings();
    if (peer.standing == store::Standing::Self && !isPrimary() &&
        settings.get(FirstUnreportedSetting).size() == 0)
        settings.set(FirstUnreportedSetting, Writer().u32(before.nextDeviceId).take());
}

Result<QList<Device>> Devices::unreported() {
    const auto first = m_context.profile.read([](Tx tx) -> Result<quint32> {
        return Reader(tx.settings().get(FirstUnreportedSetting).view()).u32();
    });
    auto devices = first ? list() : first.error();
    if (devices)
        devices->removeIf([&](const Device& device) { return *first == 0 || device.id < *first; });
    return devices;
}

Result<> Devices::markReported(const QList<Device>& devices) {
    return m_context.profile.write([&](Tx tx) -> Result<> {
        if (!devices.isEmpty())
            tx.settings().set(FirstUnreportedSetting,
                              Writer().u32(std::ranges::max(devices, {}, &Device::id).id + 1).take());
        return {};
    });
}

void Devices::answerLinkCode(bool matches) {
    if (m_host && matches)
        m_host->confirm();
    else if (m_host)
        endLink(Error{ErrorCode::LinkDeclined, {}});
}

void Devices::link(Linking linking, Callback<Device> done) {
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
    m_host = std::make_unique<LinkHost>(m_context, m_session, m_keys, m_inbox);
    connect(m_host.get(), &LinkHost::ready, this, &Devices::linkReady);
    connect(m_host.get(), &LinkHost::taken, this, &Devices::linkTaken);
    connect(m_host.get(), &LinkHost::ended, this, &Devices::endLink);
    connect(m_host.get(), &LinkHost::codeReady, this, &Devices::linkCodeReady);
    // There is one record of a grant, so the last must be settled first.
    reviewGrant([this, host = QPointer(m_host.get()), linking](const Result<>& reviewed) {
        if (!host || host != m_host.get())
            return;
        if (reviewed)
            host->start(linking == Linking::Compared);
        else
            endLink(reviewed.error());
    });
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
    // If this cannot be stored, the next login looks again whether the device has come.
    std::ignore = m_context.profile.write([&](Tx tx) { return endHandover(tx, !error); });
    if (error)
        reviewGrant([done, cause = *error](const Result<>&) { done(cause); });
    else
        QTimer::singleShot(0, this, [done, granted] { done(Device{granted}); });
}

Result<> Devices::endHandover(Tx tx, bool closes) {
    OpenGrant grant = OpenGrant::load(tx);
    if (const auto history = std::exchange(grant.history, std::nullopt))
        m_changes.noteErasedFile(tx, *history, true);
    (closes ? OpenGrant() : grant).save(tx);
    return {};
}

void Devices::reviewLeftGrant() {
    if (!m_host)
        reviewGrant([](const Result<>&) {});
}

void Devices::reviewGrant(Callback<> done) {
    m_reviewers.push_back(std::move(done));
    if (m_reviewers.size() > 1)
        return;
    settleGrant([this](const Result<>& settled) {
        if (!settled && !settled.is(ErrorCode::Disconnected))
            m_reviewAgain.start(GrantRetryWait);
        for (const Callback<>& reviewer : std::exchange(m_reviewers, {}))
            reviewer(settled);
    });
}

/// A device that was granted a list may have joined with it, or may yet. Unless it has finished while this
/// one was not looking, another list puts an end to both.
void Devices::settleGrant(Callback<> done) {
    const auto grant = m_context.profile.read([](Tx tx) -> Result<OpenGrant> { return OpenGrant::load(tx); });
    if (!grant || grant->device == 0) {
        QTimer::singleShot(0, this, [done = std::move(done)] { done({}); });
        return;
    }
    if (!grant->history) {
        unlink(grant->device, std::move(done));
        return;
    }
    refresh([this, device = grant->device, done = std::move(done)](const Result<>& refreshed) {
        const Result<> ended =
            refreshed
                ? m_context.profile.write([&](Tx tx) { return endHandover(tx, m_lastSeen.contains(device)); })
                : refreshed;
        if (ended)
            settleGrant(done);
        else
            done(ended);
    });
}

void Devices::unlink(quint32 id, Callback<> done) {
    refresh([this, id, done = std::move(done)](const Result<>& refreshed) {
        const auto devices = refreshed ? m_context.profile.read([&](Tx tx) { return signWithout(tx, id); })
                                       : refreshed.error();
        if (!devices) {
            done(devices.error());
            return;
        }
        // The server first: if this device dies in between, its next login fetches the list.
        m_session.request(protocol::op::PublishDevices,
                          {{u"device_list"_s, protocol::toBase64(devices->encoded)}},
                          [this, id, done, list = *devices](const Result<QJsonObject>& reply) {
                              done(!reply ? reply.error() : m_context.profile.write([&](Tx tx) {
                                  if (OpenGrant::load(tx).device == id)
                                      std::ignore = endHandover(tx, true);
                                  store::Peer self = m_context.self(tx);
                                  return m_pinning.updateDevices(tx, self, list);
                              }));
                          });
    });
}

Result<protocol::DeviceList> Devices::signWithout(Tx tx, quint32 id) {
    if (!isPrimary())
        return ErrorCode::NotPrimary;
    if (id == 0)
        return Error{ErrorCode::NoSuchDevice, u"0"_s};
    if (id == m_context.account.address.device)
        return ErrorCode::IsThisDevice;
    protocol::DeviceList devices = nextDeviceList(tx, m_context);
    if (std::erase_if(devices.devices,
                      [id](const protocol::DeviceRecord& device) { return device.id == id; }) == 0 &&
        OpenGrant::load(tx).device != id)
        return Error{ErrorCode::NoSuchDevice, QString::number(id)};
    devices.nextDeviceId = std::max(devices.nextDeviceId, id + 1);
    devices.sign(*identityOf(m_context));
    return devices;
}

} // namespace sotto::core
