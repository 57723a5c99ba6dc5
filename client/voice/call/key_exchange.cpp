#include "client/voice/call/key_exchange.h"

namespace sotto::voice {
namespace {

constexpr auto GatheringTime = 100ms;
/// With more others than this, the headers of short frames would cost a listener too much.
constexpr std::size_t MostOthersForShortFrames = 3;

} // namespace

KeyExchange::KeyExchange(const crypto::Provider& crypto, const CallRef& call,
                         const protocol::DeviceAddress& self, Tell tell, Post post)
    : m_crypto(crypto), m_call(call), m_self(self), m_visit(crypto.randomId<VisitId>()),
      m_tell(std::move(tell)), m_post(std::move(post)),
      // At random, so that frames of this visit are not taken for those of the last.
      m_generation(Reader(m_visit).u16()) {
    m_rotateSoon.setSingleShot(true);
    QObject::connect(&m_rotateSoon, &QTimer::timeout, &m_rotateSoon, [this] { rotate(); });
}

KeyExchange::~KeyExchange() {
    m_post([](Pipeline& pipeline) {
        pipeline.transmitter.stop();
        pipeline.mixer.clear();
    });
}

protocol::VoiceSource KeyExchange::sourceOf(const protocol::DeviceAddress& device) const {
    return protocol::voiceSource(m_crypto, m_call.id, device);
}

void KeyExchange::setMembers(std::map<protocol::AccountId, QString> members) {
    m_roster.members = std::move(members);
    for (const auto& [device, visit] : Roster::Visits(m_roster.confirmed)) {
        if (!m_roster.members.contains(device.account))
            forget(device);
    }
    reconcile();
}

void KeyExchange::shutOut(const protocol::DeviceAddress& device) {
    m_roster.unlinked.insert(device);
    forget(device);
    reconcile();
}

void KeyExchange::setSeated(const std::vector<protocol::DeviceAddress>& devices) {
    m_roster.seated = {devices.begin(), devices.end()};
    m_roster.seated.erase(m_self);
    reconcile();
}

void KeyExchange::take(const protocol::DeviceAddress& from, const Signal& signal) {
    using enum Signal::Type;
    if (from == m_self || !m_roster.isMember(from))
        return;
    if (const auto known = m_roster.confirmed.find(from); known != m_roster.confirmed.end()) {
        const bool sameVisit = known->second == signal.visit;
        if ((signal.type == Bye && sameVisit) || ((signal.type == Hello || signal.type == Key) && !sameVisit))
            forget(from);
    }
    const protocol::VoiceSource source = sourceOf(from);
    if (signal.type == Hello || signal.type == Key) {
        m_roster.confirmed[from] = signal.visit;
        m_post([source](Pipeline& pipeline) { pipeline.mixer.expect(source); });
    }
    if (signal.type == Key) {
        const auto key =
            std::make_shared<VoiceKey>(VoiceKey{m_call.id, source, signal.generation, signal.key.clone()});
        m_post([key](Pipeline& pipeline) { pipeline.mixer.addKey(*key); });
    }
    const auto holder = m_holders.find(from);
    if (signal.type == Hello && holder != m_holders.end() && holder->second == signal.visit)
        sendKey(from);
    reconcile();
}

void KeyExchange::forget(const protocol::DeviceAddress& device) {
    m_roster.confirmed.erase(device);
    m_post([source = sourceOf(device)](Pipeline& pipeline) { pipeline.mixer.remove(source); });
}

void KeyExchange::reconcile() {
    const Roster::Visits present = m_roster.present();
    if (present == m_holders)
        m_rotateSoon.stop();
    else if (m_holders.empty() || !std::ranges::includes(present, m_holders))
        rotate();
    else if (!m_rotateSoon.isActive())
        m_rotateSoon.start(GatheringTime);
}

void KeyExchange::rotate() {
    m_rotateSoon.stop();
    const Roster::Visits before = std::exchange(m_holders, m_roster.present());
    if (m_holders.empty()) {
        m_key.reset();
        m_post([](Pipeline& pipeline) { pipeline.transmitter.stop(); });
        return;
    }
    const auto key = std::make_shared<VoiceKey>(VoiceKey{m_call.id, sourceOf(m_self), ++m_generation});
    m_crypto.random(key->secret.writable());
    m_key = key;
    m_post([isSmall = m_holders.size() <= MostOthersForShortFrames](Pipeline& pipeline) {
        pipeline.transmitter.useShortFrames(isSmall);
    });
    if (std::ranges::includes(m_holders, before))
        m_post([key](Pipeline& pipeline) { pipeline.transmitter.useKeySoon(*key); });
    else
        m_post([key](Pipeline& pipeline) { pipeline.transmitter.useKeyNow(*key); });
    for (const auto& [device, visit] : m_holders)
        sendKey(device);
}

void KeyExchange::sendKey(const protocol::DeviceAddress& to) const {
    m_tell(to, {Signal::Type::Key, m_call, m_visit, m_key->generation, m_key->secret.clone()});
}

bool KeyExchange::askForMissingKeys(const std::map<protocol::VoiceSource, VoiceState>& voices) {
    bool asked = false;
    for (const protocol::DeviceAddress& device : m_roster.seated) {
        const auto voice = voices.find(sourceOf(device));
        const bool opens = voice != voices.end() && voice->second.heard && !voice->second.lacksKey;
        if (opens || !m_roster.isSeatedMember(device))
            continue;
        m_tell(device, signal(Signal::Type::Hello));
        asked = true;
    }
    return asked;
}

} // namespace sotto::voice
