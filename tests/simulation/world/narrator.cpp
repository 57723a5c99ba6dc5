#include "tests/simulation/world/narrator.h"

#include "client/e2ee/channel_envelope.h"
#include "client/e2ee/group_change.h"
#include "common/protocol/frame.h"
#include "common/protocol/limits.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace sotto::simulation {
namespace {

constexpr std::array KindNames{
    "create"_L1, "add"_L1,       "remove"_L1,     "leave"_L1,          "rename"_L1,     "promote"_L1,
    "demote"_L1, "hand over"_L1, "checkpoint"_L1, "restrict timer"_L1, "share timer"_L1};

QString abridged(QString text) {
    static const QRegularExpression longWord(uR"(([\w+/=]{6})[\w+/=]{20,})"_s);
    return text.replace(longWord, uR"(\1)"_s).remove(u'"');
}

} // namespace

Narrator::Narrator(World& world) : m_world(world) {
    world.exchange.overhear = [this](const Cable& cable, ByteView frame) { tell(cable, frame); };
    world.scene.watch.opened = [this](ByteView associated, ByteView plaintext) {
        tell(associated, plaintext);
    };
}

Narrator::~Narrator() {
    m_world.scene.watch.opened = nullptr;
    m_world.exchange.overhear = nullptr;
}

void Narrator::tell(const Cable& cable, ByteView bytes) {
    const protocol::Frame frame = (*protocol::peekFrame(bytes, protocol::MaxFrameSize)).value();
    if (frame.type == protocol::FrameType::Request || frame.type == protocol::FrameType::Reply)
        m_world.scene.note(cable.owner.label,
                           frame.type == protocol::FrameType::Request ? u"requests"_s : u"is answered"_s,
                           abridged(QString::fromUtf8(frame.body)));
}

void Narrator::tell(ByteView associated, ByteView plaintext) {
    const auto envelope = e2ee::ChannelEnvelope::parse(associated);
    if (!envelope)
        return;
    m_world.scene.note(nameOf(envelope->addresses.to), plaintext.isEmpty() ? u"cannot read"_s : u"reads"_s,
                       u"%1 %2:%3 %4"_s.arg(nameOf(envelope->addresses.from),
                                            envelope->header.channel.toHex().left(6),
                                            QString::number(envelope->header.position), describe(plaintext)));
}

QString Narrator::describe(ByteView json) {
    const auto message = e2ee::Message::fromJson(json);
    if (!message)
        return {};
    QJsonObject fields = QJsonDocument::fromJson(json.toByteArray()).object();
    QString line = fields.take("type"_L1).toString() + u' ' + fields.take("id"_L1).toString();
    if (const auto* body = std::get_if<e2ee::GroupChangesBody>(&message->body)) {
        line += u' ' + body->group.toHex();
        for (const auto& item : body->changes)
            line += describe(item);
        line += body->closes ? " closes"_L1 : body->out ? " out"_L1 : ""_L1;
    } else {
        for (const QLatin1StringView noise : {"log"_L1, "time"_L1, "reach"_L1})
            fields.remove(noise);
        line += u' ' + QString::fromUtf8(QJsonDocument(fields).toJson(QJsonDocument::Compact));
    }
    return abridged(line);
}

QString Narrator::describe(const e2ee::GroupChangesBody::Item& item) {
    const auto change = e2ee::GroupChange::parse(m_world.scene.crypto, item);
    if (!change || !change->isKnown())
        return u" [unreadable]"_s;
    QStringList words{change->id.toHex(), nameOf(change->author) + u':',
                      KindNames.at(static_cast<std::size_t>(change->kind) - 1)};
    for (const e2ee::GroupPerson& person : change->people)
        words << person.name;
    if (const auto roster = change->roster()) {
        words << u"of"_s;
        for (const e2ee::Seat& seat : roster->seats)
            words << seat.person.name + (seat.isAdmin() ? "*"_L1 : ""_L1);
    }
    words << u"at %1 in %2/%3 after"_s.arg(change->stamp).arg(change->epoch.term).arg(change->epoch.stamp);
    for (const e2ee::ChangeId& parent : change->parents)
        words << parent.toHex();
    return " ["_L1 + words.join(u' ') + u']';
}

QString Narrator::nameOf(const protocol::AccountId& account) {
    if (const auto known = m_names.constFind(account); known != m_names.cend())
        return *known;
    for (const Computer& computer : m_world.computers) {
        if (const auto present = m_world.server.accountOf(computer.user()))
            m_names.insert(*present, computer.user());
    }
    return m_names.value(account, account.toHex().left(4));
}

QString Narrator::nameOf(const protocol::DeviceAddress& device) {
    return nameOf(device.account) + u'/' + QString::number(device.device);
}

} // namespace sotto::simulation
