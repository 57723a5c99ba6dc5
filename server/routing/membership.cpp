#include "server/routing/membership.h"

#include "common/protocol/signed_prekey.h"

#include <algorithm>

namespace sotto::server {
namespace {

QByteArray signingKeyOf(const protocol::DeviceList& list, protocol::DeviceId id) {
    const protocol::DeviceRecord* device = list.find(id);
    return device != nullptr ? device->keys.get(protocol::KeyType::RsaSigning) : QByteArray();
}

Result<QJsonObject> certificateFor(const Node& node, const QByteArray& deviceKey) {
    const auto certificate = node.authority.issueClient(deviceKey);
    if (!certificate)
        return certificate.error();
    return QJsonObject{{u"certificate"_s, protocol::toBase64(*certificate)}};
}

struct Recognition {
    Client client;
    bool wentBack = false;
    qint64 step = 0;
};

Result<Recognition> recognise(Store& store, const crypto::Digest& key,
                              const std::optional<protocol::Mark>& mark) {
    const auto account = store.accounts().ownerOfKey(key);
    auto client = account ? store.accounts().find(*account) : std::nullopt;
    if (!client || std::ranges::count(client->devices, key, &Device::key) == 0)
        return store.accounts().wasDropped(key) ? ErrorCode::Removed : ErrorCode::UnknownDevice;
    // The client replaces its mark with this node's, which must therefore name a later commit.
    store.markChanged();
    const Step step = store.steps().of(std::ranges::find(client->devices, key, &Device::key)->mailbox);
    return Recognition{*std::move(client), mark && !store.history().includes(HistoryPoint::fromMark(*mark)),
                       step.number};
}

} // namespace

void Membership::join(const Request& request, const QJsonObject& fields) {
    Session& session = *request.session;
    auto applicant = session.failedJoins < MaxFailedJoinsPerConnection ? verifyJoin(*session.link(), fields)
                                                                       : ErrorCode::RateLimited;
    if (!applicant) {
        ++session.failedJoins;
        ++m_node.counters.refusedJoins;
        request.fail(applicant.error().code);
        return;
    }
    const QByteArray deviceKey = signingKeyOf(applicant->devices.list, applicant->device);
    request.defer(
        m_node.jobs, Effect::Adds,
        [&crypto = m_node.crypto, applicant = *std::move(applicant), now = m_node.clock.now()](Store& store) {
            return admit(store, crypto, applicant, now);
        },
        [this, &session, deviceKey](const Result<AccountChange>& change) {
            return finishJoin(session, change, deviceKey);
        });
}

Result<Applicant> Membership::verifyJoin(const Link& link, const QJsonObject& fields) const {
    const auto join = protocol::JoinRequest::fromJson(fields);
    const auto name = join ? UserName::from(join->name) : std::nullopt;
    if (!join || !name)
        return ErrorCode::Malformed;
    auto list = join->verify(m_node.crypto, m_node.authorityHash);
    if (!list)
        return list.error();

    Applicant applicant{*name, KeyedDeviceList::from(m_node.crypto, *std::move(list)), join->device,
                        join->signedPrekey};
    const protocol::DeviceList& devices = applicant.devices.list;
    const auto prekey = protocol::SignedPrekey::verify(
        m_node.crypto, join->signedPrekey, applicant.devices.account, *devices.find(join->device));
    if (!prekey)
        return prekey.error();
    applicant.suite = prekey->suite;
    applicant.wasGuest = join->guest;
    applicant.sealedIdentity = join->sealedIdentity;
    if (join->teamRecord) {
        auto record = protocol::TeamRecord::verify(m_node.crypto, *join->teamRecord);
        if (!record || !record->comesWithJoin() || record->subject != applicant.devices.account ||
            record->name != join->name)
            return record ? Error{ErrorCode::Malformed, {}} : record.error();
        applicant.teamRecord = *std::move(record);
    }
    if (join->token)
        applicant.tokenHash = m_node.crypto.sha256({*join->token});
    applicant.certified = link.peerKey() == signingKeyOf(devices, join->device) && link.peerIsCertified();
    return applicant;
}

Result<QJsonObject> Membership::finishJoin(Session& session, const Result<AccountChange>& change,
                                           const QByteArray& deviceKey) {
    if (!change) {
        ++session.failedJoins;
        ++m_node.counters.refusedJoins;
        return change.error();
    }
    if (change->client && m_node.registry.findByAccount(change->account) == nullptr) {
        ++m_node.counters.joins;
        qCInfo(serverLog, "%s joined", qPrintable(change->client->name.toString()));
    }
    publish(*change);
    return certificateFor(m_node, deviceKey);
}

void Membership::login(const Request& request, const QJsonObject& fields) {
    const auto mark = protocol::Mark::fromHex(fields["mark"_L1].toString());
    if (fields.contains("mark"_L1) && !mark) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    const crypto::Digest key = m_node.crypto.sha256({request.session->link()->peerKey()});
    if (m_node.peers != nullptr) {
        loginFromStore(request, key, mark);
        return;
    }
    const Client* client = m_node.registry.findByKey(key);
    if (client == nullptr) {
        ++m_node.counters.refusedLogins;
        request.fail(m_node.tombstones.keys.contains(key) ? ErrorCode::Removed : ErrorCode::UnknownDevice);
        return;
    }
    if (mark && !m_node.jobs.history().includes(HistoryPoint::fromMark(*mark)))
        loginFromStore(request, key, mark);
    else
        request.reply(welcome(request.session, *client, key, false).toJson());
}

/// Other nodes change keys, stocks and history, so only the store knows them. And a restore must be on record
/// before the client gives up the mark that shows it.
void Membership::loginFromStore(const Request& request, const crypto::Digest& key,
                                const std::optional<protocol::Mark>& mark) {
    request.defer(
        m_node.jobs, Effect::Frees,
        [key, mark, madeAt = mark ? m_node.marks.timeOf(*mark) : std::nullopt,
         now = m_node.clock.now()](Store& store) {
            auto known = recognise(store, key, mark);
            // An older one shows a restore that is known already, and could be shown for ever.
            if (known && known->wentBack && madeAt && *madeAt >= store.settings().wentBackAt())
                store.settings().setWentBackAt(std::max(now, *madeAt + 1ms));
            return known;
        },
        [this, key, session = request.session](const Result<Recognition>& known) -> Result<QJsonObject> {
            if (!known) {
                ++m_node.counters.refusedLogins;
                return known.error();
            }
            if (session->link() == nullptr)
                return ErrorCode::Disconnected;
            apply({known->client.account, known->client});
            protocol::LoginReply reply = welcome(session, known->client, key, known->wentBack);
            reply.step = std::max(reply.step, known->step);
            return reply.toJson();
        });
}

protocol::LoginReply Membership::welcome(const SessionPtr& session, const Client& client,
                                         const crypto::Digest& key, bool wentBack) {
    const Device& device = *std::ranges::find(client.devices, key, &Device::key);
    const protocol::DeviceAddress address{client.account, device.id};
    enter(session, {client.name, address, client.number, device.mailbox});
    return {client.name.toString(),
            address,
            client.listNumber,
            m_node.latestMark(),
            wentBack,
            device.prekeys,
            m_node.steps.value(device.mailbox)};
}

void Membership::enter(const SessionPtr& session, const Member& member) {
    ++m_node.counters.logins;
    std::vector<SessionPtr>& sessions = m_sessions[member.address.account];
    const auto isSameDevice = [&](const SessionPtr& other) {
        return other->link() != nullptr && other->member().address == member.address;
    };
    if (std::ranges::count_if(sessions, isSameDevice) >= MaxConnectionsPerDevice)
        (*std::ranges::find_if(sessions, isSameDevice))->close();
    session->logIn(member, sessions.empty() ? nullptr : sessions.front().get());
    sessions.push_back(session);
}

void Membership::publishDevices(const Request& request, const QJsonObject& fields) {
    auto list = protocol::DeviceList::verify(m_node.crypto, protocol::fromBase64(fields["device_list"_L1]));
    if (!list) {
        request.fail(list.error().code);
        return;
    }
    request.defer(
        m_node.jobs, Effect::Adds,
        [&crypto = m_node.crypto, devices = KeyedDeviceList::from(m_node.crypto, *std::move(list)),
         sealed = protocol::fromBase64(fields["sealed_identity"_L1])](Store& store) {
            return adoptDeviceList(store, crypto, devices, sealed);
        },
        [this](const Result<AccountChange>& change) -> Result<QJsonObject> {
            if (!change)
                return change.error();
            publish(*change);
            return QJsonObject();
        });
    request.session->holdInput();
}

void Membership::remove(const UserName& name, std::function<void(const Result<>&)> done) {
    m_node.jobs.submit(
        Effect::Frees, [&crypto = m_node.crypto, name](Store& store) { return expel(store, crypto, name); },
        [this, name, done = std::move(done)](const Result<AccountChange>& change) {
            if (change) {
                publish(*change);
                qCInfo(serverLog, "removed %s", qPrintable(name.toString()));
            }
            done(change ? Result<>() : change.error());
        });
}

void Membership::closed(const SessionPtr& session) {
    const auto found = m_sessions.find(session->member().address.account);
    if (found != m_sessions.end() && std::erase(*found, session) > 0 && found->empty())
        m_sessions.erase(found);
}

void Membership::certify(const Request& request) const {
    request.answer(certificateFor(m_node, request.session->link()->peerKey()));
}

void Membership::publish(const AccountChange& change) {
    if (change.displaced)
        apply({*change.displaced});
    apply(change);
    if (change.notified)
        m_delivery.announce(*change.notified);
    if (m_node.peers != nullptr)
        m_node.peers->spreadNews();
}

void Membership::apply(const AccountChange& change) {
    if (m_node.peers != nullptr)
        m_node.peers->willApply(change);
    for (const crypto::Digest& key : change.droppedKeys)
        m_node.tombstones.keys.insert(key);

    const Client* known = m_node.registry.findByAccount(change.account);
    const protocol::TeamRole before = known != nullptr ? known->role : protocol::TeamRole::None;
    const protocol::TeamRole after = change.client ? change.client->role : protocol::TeamRole::Removed;
    // A guest's arrival is nobody's business.
    const bool changesTeam =
        before != after && after != protocol::TeamRole::Guest && (change.client || known != nullptr);
    if (!change.client) {
        m_node.registry.removeClient(change.account);
        m_node.tombstones.accounts.insert(change.account);
    } else if (known != nullptr) {
        m_node.registry.setRole(change.account, after);
        m_node.registry.setDevices(change.account, change.client->listNumber, change.client->devices);
    } else {
        m_node.tombstones.accounts.remove(change.account);
        m_node.registry.registerNewClient(*change.client);
    }

    for (const SessionPtr& session : m_sessions.value(change.account)) {
        if (!change.client || change.client->device(session->member().address.device) == nullptr)
            session->close();
    }
    if (changesTeam)
        announceTeam();
}

void Membership::announceTeam() {
    const QByteArray event = protocol::eventFrame(protocol::event::TeamChanged, {});
    for (const auto& [account, sessions] : m_sessions.asKeyValueRange()) {
        for (const SessionPtr& session : m_node.isGuest(account) ? std::vector<SessionPtr>() : sessions) {
            if (session->followsTeam)
                session->send(event);
        }
    }
}

} // namespace sotto::server
