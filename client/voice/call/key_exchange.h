#pragma once

#include "client/voice/call/roster.h"
#include "client/voice/media/engine.h"

#include <QTimer>

namespace sotto::voice {

/// Who gets this device's key in one call, and whose keys it takes.
class KeyExchange {
public:
    /// Sends a signal through one device's channel. It may be lost.
    using Tell = std::function<void(const protocol::DeviceAddress& to, const Signal& signal)>;
    /// Runs work on the pipeline, in order.
    using Post = std::function<void(std::function<void(Pipeline&)>)>;

    /// `crypto` outlives this object.
    KeyExchange(const crypto::Provider& crypto, const CallRef& call, const protocol::DeviceAddress& self,
                Tell tell, Post post);
    KeyExchange(const KeyExchange&) = delete;
    KeyExchange& operator=(const KeyExchange&) = delete;
    /// Takes all keys out of the pipeline.
    ~KeyExchange();

    const CallRef& call() const { return m_call; }
    const Roster& roster() const { return m_roster; }
    Signal signal(Signal::Type type) const { return {type, m_call, m_visit}; }
    protocol::VoiceSource sourceOf(const protocol::DeviceAddress& device) const;

    void setMembers(std::map<protocol::AccountId, QString> members);
    /// For a device that its account has unlinked.
    void shutOut(const protocol::DeviceAddress& device);
    void setSeated(const std::vector<protocol::DeviceAddress>& devices);
    /// For a signal about this call, from `from`'s channel.
    void take(const protocol::DeviceAddress& from, const Signal& signal);
    /// Asks the seated members whose sound cannot be opened for their keys. False if there are none.
    bool askForMissingKeys(const std::map<protocol::VoiceSource, VoiceState>& voices);

private:
    void forget(const protocol::DeviceAddress& device);
    void reconcile();
    void rotate();
    void sendKey(const protocol::DeviceAddress& to) const;

    const crypto::Provider& m_crypto;
    CallRef m_call;
    protocol::DeviceAddress m_self;
    VisitId m_visit;
    Tell m_tell;
    Post m_post;
    Roster m_roster;
    std::shared_ptr<const VoiceKey> m_key;
    /// Who was sent m_key.
    Roster::Visits m_holders;
    /// Those who come within a moment share one new key.
    QTimer m_rotateSoon;
    std::uint16_t m_generation = 0;
};

} // namespace sotto::voice
