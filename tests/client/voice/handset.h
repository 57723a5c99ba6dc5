#pragma once

#include "client/voice/phone.h"
#include "tests/client/core/live_client.h"
#include "tests/client/voice/tones.h"

#include <QMutex>

namespace sotto::test {

/// A device that beeps into a call without end, and remembers the last second that it heard.
class Beeper final : public voice::AudioDevice {
public:
    explicit Beeper(int hertz) : m_voice(beeps(hertz)) {}

    std::optional<voice::Capture> capture() override {
        if (!m_clock.takeDue())
            return std::nullopt;
        return voice::Capture{bench::blockOf(m_voice, m_blocks++ % (1s / voice::BlockTime))};
    }

    void play(const voice::Block& block) override {
        const QMutexLocker lock(&m_mutex);
        m_heard.insert(m_heard.end(), block.begin(), block.end());
        if (m_heard.size() > samplesIn(1s))
            m_heard.erase(m_heard.begin(), m_heard.begin() + voice::BlockSize);
    }

    Sound heard() const {
        const QMutexLocker lock(&m_mutex);
        return m_heard;
    }

    void forget() {
        const QMutexLocker lock(&m_mutex);
        m_heard.clear();
    }

private:
    Sound m_voice;
    voice::BlockClock m_clock;
    std::ptrdiff_t m_blocks = 0;
    mutable QMutex m_mutex;
    Sound m_heard;
};

/// Someone's client and phone in the test's own process, online.
class Handset {
public:
    Handset(const Cli& owner, int hertz) : client(owner), m_hertz(hertz) {
        QObject::connect(&phone, &voice::Phone::statusChanged, &phone,
                         [this](const voice::CallStatus& now) { status = now; });
        QObject::connect(&phone, &voice::Phone::ended, &phone,
                         [this](const voice::CallEnd& why) { end = why; });
        if (!client.settle())
            qFatal("a client did not come online");
    }

    [[nodiscard]] bool join(const QString& conversation, const voice::CallOptions& options = {10min}) {
        end.reset();
        m_device = std::make_shared<Beeper>(m_hertz);
        return static_cast<bool>(phone.join(conversation, [device = m_device] { return device; }, options));
    }

    /// Waits until that tone comes out of the loudspeaker, from now on.
    [[nodiscard]] bool hears(int hertz) const {
        m_device->forget();
        for (const QDeadlineTimer deadline(PatienceMs); !deadline.hasExpired(); QTest::qWait(50)) {
            if (tenthsOf(hertz, m_device->heard()) >= 3)
                return true;
        }
        return false;
    }

    bool justHeard(int hertz) const { return tenthsOf(hertz, m_device->heard()) > 0; }
    bool rings() const { return std::ranges::any_of(phone.openCalls(), &voice::OpenCall::ringing); }

    QStringList others() const {
        QStringList names;
        for (const voice::Attendee& other : status.others)
            names.append(other.name);
        return names;
    }

    /// Of the conversation's last row.
    core::CallOutcome outcome(const QString& conversation) const {
        return client->conversations().pageBefore(conversation, std::nullopt, 1)->last().call;
    }

private:
    crypto::Provider m_crypto = *crypto::Provider::create();
    SystemClock m_clock;

public:
    LiveClient client;
    voice::CallStatus status;
    std::optional<voice::CallEnd> end;
    voice::Phone phone{{m_crypto, m_clock}, *client.operator->()};

private:
    int m_hertz;
    std::shared_ptr<Beeper> m_device;
};

} // namespace sotto::test
