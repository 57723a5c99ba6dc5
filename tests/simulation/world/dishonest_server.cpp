#include "tests/simulation/world/dishonest_server.h"

#include "common/protocol/frame.h"
#include "common/protocol/json.h"
#include "common/protocol/relay.h"

namespace sotto::simulation {
namespace {

using protocol::FrameType;

constexpr auto OwnRequestId = "own"_L1;
/// The honest server ignores an acknowledgement of it.
constexpr std::uint64_t MadeUpHandle = 1'000'000;

protocol::Frame frameIn(const QByteArray& bytes) {
    return **protocol::peekFrame(bytes, protocol::MaxFrameSize);
}

} // namespace

DishonestServer::DishonestServer(World& world) : impostor(world.scene.crypto), m_world(world) {
    world.exchange.meddler = this;
    tamper([this](server::Store& store) { enter(store, u"eve"_s, impostor.devices); });
}

DishonestServer::~DishonestServer() {
    m_world.exchange.meddler = nullptr;
}

bool DishonestServer::fromClient(Cable& cable, const QByteArray& bytes) {
    transcript += bytes;
    const protocol::Frame frame = frameIn(bytes);
    if (frame.type == FrameType::Send) {
        record(protocol::SendFrame::parse(frame.body)->envelope);
    } else if (frame.type == FrameType::Request) {
        const QJsonObject request = *protocol::parseJsonObject(frame.body);
        if (refuses && refuses(request)) {
            cable.down.push(protocol::errorFrame(request["id"_L1].toString(), ErrorCode::NotAnAdmin));
            return false;
        }
        m_requests.insert({&cable, request["id"_L1].toString()}, request);
        if (request["op"_L1] == protocol::op::Listen)
            m_listeners.insert(&cable.owner, &cable);
    }
    return true;
}

void DishonestServer::record(ByteView envelope) {
    envelopes.append(envelope.toByteArray());
    if (auto message = impostor.open(envelope))
        overheard.push_back(std::move(*message));
    if (const auto header = protocol::EnvelopeHeader::parse(envelope); header->to == impostor.address)
        m_forImpostor.insert(header->id);
    else if (header->to.account == m_removed)
        m_refused.insert(header->id);
}

void DishonestServer::toClient(Cable& cable, const QByteArray& bytes) {
    transcript += bytes;
    const protocol::Frame frame = frameIn(bytes);
    if (frame.type == FrameType::Reply) {
        passReply(cable, *protocol::parseJsonObject(frame.body));
        return;
    }
    QByteArray passed = bytes;
    if (frame.type == FrameType::Stored) {
        protocol::StoredFrame stored = *protocol::StoredFrame::parse(frame.body);
        for (protocol::StoredFrame::Answer& answer : stored.answers) {
            if (m_forImpostor.contains(answer.envelope))
                answer.status = protocol::SendStatus::Stored;
            if (m_refused.remove(answer.envelope))
                answer.status = protocol::SendStatus::RecipientRemoved;
        }
        passed = stored.encode();
    } else if ((frame.type == FrameType::Deliver &&
                protocol::EnvelopeHeader::parse(protocol::DeliverFrame::parse(frame.body)->envelope)
                        ->to.account == m_removed) ||
               (frame.type == FrameType::Event && &cable.owner == m_victim)) {
        passed.clear();
    } else if (frame.type == FrameType::Chunk && alterChunk) {
        alterChunk(passed);
    }
    if (!passed.isEmpty())
        cable.down.push(passed);
}

void DishonestServer::passReply(Cable& cable, QJsonObject reply) {
    const QString id = reply["id"_L1].toString();
    if (id == OwnRequestId) {
        m_answer = reply;
        return;
    }
    const QJsonObject request = m_requests.take({&cable, id});
    if (request["account"_L1] == impostor.address.account.toHex() &&
        request["op"_L1] == protocol::op::FetchPrekeys)
        reply = protocol::PrekeyBundle{impostor.prekeyFor(impostor.address), {}}.toJson();
    if (&cable.owner == m_victim &&
        (request["op"_L1] == protocol::op::Info || request["op"_L1] == protocol::op::Log))
        reply = answerFromFork(request);
    if (request["account"_L1] == m_removed.toHex() || request["name"_L1] == m_removedName) {
        cable.down.push(protocol::errorFrame(id, ErrorCode::Removed));
        return;
    }
    if (alterReply)
        alterReply(request, reply);
    cable.down.push(protocol::replyFrame(id, reply));
}

void DishonestServer::tamper(const std::function<void(server::Store&)>& change) {
    const auto store = server::SqliteStore::open(m_world.server.disk.path() + "/server.db"_L1);
    if (!store || !(*store)->write([&] { change(**store); }))
        qFatal("The server's data cannot be changed.");
}

void DishonestServer::fork(const Computer& victim, const std::function<void(server::Store&)>& change) {
    m_victimAccount = addressOf(victim).account;
    m_victim = &victim;
    m_forkDisk.replaceWith(m_world.server.disk.image());
    m_fork = *server::SqliteStore::open(m_forkDisk.path() + "/server.db"_L1);
    if (!m_fork->write([&] { change(*m_fork); }))
        qFatal("The copy cannot be changed.");
}

void DishonestServer::enter(server::Store& store, const QString& name,
                            const protocol::DeviceList& devices) const {
    const crypto::Provider& crypto = m_world.scene.crypto;
    auto keyed = server::KeyedDeviceList::from(crypto, devices);
    const server::UserName user = server::UserName::from(name).value();
    for (const protocol::AccountId& account :
         {keyed.account, store.accounts().ownerOfName(user).value_or(keyed.account)}) {
        if (const auto client = store.accounts().find(account))
            store.accounts().remove(*client);
    }
    store.accounts().add(user, keyed);
    store.log(crypto).addDevices(name, keyed.account, devices.encoded);
}

QJsonObject DishonestServer::answerFromFork(const QJsonObject& request) {
    QJsonObject reply;
    std::ignore = m_fork->read([&] {
        const auto name = server::UserName::from(request["name"_L1].toString());
        const auto account = name ? m_fork->accounts().ownerOfName(*name)
                                  : protocol::AccountId::fromHex(request["account"_L1].toString());
        server::LogTable log = m_fork->log(m_world.scene.crypto);
        server::LoggedAccount found = log.find(account.value_or(m_victimAccount)).value();
        found.proof.head = found.head.sign(*m_fork->settings().authority());
        reply = protocol::ClientInfo{found.name, true, found.deviceList, {}, found.proof.encode()}.toJson();
        QJsonArray paths;
        for (const QJsonValue head : request["heads"_L1].toArray()) {
            Writer path;
            protocol::writePath(
                path, log.pathFrom(protocol::LogHead::parse(protocol::fromBase64(head)).value().tree,
                                   found.head.tree.size)
                          .value_or(protocol::HashPath()));
            paths.append(protocol::toBase64(path.take()));
        }
        reply["paths"_L1] = paths;
    });
    return reply;
}

QJsonObject DishonestServer::query(QLatin1StringView op, const QJsonObject& fields) {
    m_answer.reset();
    m_listeners.value(&m_world.computers.front())->up.push(protocol::requestFrame(OwnRequestId, op, fields));
    if (!m_world.scene.runUntil([this] { return m_answer.has_value(); }, 1min))
        qFatal("The honest server does not answer.");
    return *m_answer;
}

protocol::DeviceList DishonestServer::devicesOf(const QString& user) {
    return *protocol::DeviceList::parse(
        protocol::ClientInfo::fromJson(query(protocol::op::Info, {{u"name"_s, user}}))->deviceList);
}

protocol::DeviceAddress DishonestServer::addressOf(const Computer& computer) {
    return {devicesOf(computer.user()).account(m_world.scene.crypto), computer.id()};
}

void DishonestServer::callRemoved(const QString& user) {
    m_removed = user.isEmpty() ? protocol::AccountId() : devicesOf(user).account(m_world.scene.crypto);
    m_removedName = user;
}

void DishonestServer::announce(const Computer& to, const QString& name, const QByteArray& deviceList) {
    m_listeners.value(&to)->down.push(protocol::eventFrame(
        protocol::event::DeviceListChanged, protocol::ClientInfo{name, true, deviceList}.toJson()));
}

void DishonestServer::deliver(const Computer& to, const QByteArray& envelope) {
    m_listeners.value(&to)->down.push(protocol::DeliverFrame{MadeUpHandle, envelope}.encode());
}

void DishonestServer::forge(const protocol::DeviceAddress& from, const Computer& to,
                            const e2ee::Message& message) {
    const protocol::DeviceAddress address = addressOf(to);
    const protocol::DeviceList devices = devicesOf(to.user());
    const auto bundle = protocol::PrekeyBundle::fromJson(
        query(protocol::op::FetchPrekeys, protocol::FetchPrekeysRequest{address}.toJson()));
    deliver(to, impostor.seal(from, {address.account, *devices.find(address.device)}, bundle, message));
}

} // namespace sotto::simulation
