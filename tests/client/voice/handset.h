#pragma once

#include "client/voice/phone.h"
#include "client/voice/video/film.h"
#include "profiling/footage/footage.h"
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

/// The last picture of each track, and how many have come.
class Pictures {
public:
    struct Seen {
        voice::Picture last;
        int count = 0;
    };

    void take(const voice::Showing& showing) {
        const QMutexLocker lock(&m_mutex);
        Seen& seen = m_seen[showing.track];
        seen = {showing.picture, seen.count + 1};
    }

    Seen of(const voice::VideoTrack& track) {
        const QMutexLocker lock(&m_mutex);
        return m_seen[track];
    }

private:
    QMutex m_mutex;
    std::map<voice::VideoTrack, Seen> m_seen;
};

/// Someone's client and phone in the test's own process, online.
class Handset {
public:
    Handset(const Cli& owner, int hertz) : client(owner), m_hertz(hertz) {
        QObject::connect(&phone, &voice::Phone::statusChanged, &phone, [this](const voice::CallStatus& now) {
            status = now;
            lookAtAll();
        });
        QObject::connect(&phone, &voice::Phone::ended, &phone,
                         [this](const voice::CallEnd& why) { end = why; });
        if (!client.settle())
            qFatal("a client did not come online");
    }

    [[nodiscard]] bool join(const QString& conversation, voice::CallOptions options = {10min}) {
        film.reset();
        options.video = desk = std::make_shared<voice::VideoDesk>(
            [seen = m_pictures](const voice::Showing& showing) { seen->take(showing); });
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

    /// Footage that is that person's own.
    static bench::Footage footageOf(int hertz) { return bench::landscape({320, 180}, 20, hertz); }

    void turnCameraOn() {
        film.emplace(desk, voice::VideoKind::Camera,
                     bench::FootageCamera::factory(std::make_shared<bench::Footage>(footageOf(m_hertz))),
                     voice::Film::Watcher());
    }

    Pictures::Seen seenOf(const QString& name) const {
        const auto other = std::ranges::find(status.others, name, &voice::Attendee::name);
        return other == status.others.end() ? Pictures::Seen() : m_pictures->of({other->source});
    }

    /// Waits for ten more pictures from that person, of which the last is the frame that it says it is.
    [[nodiscard]] bool sees(const QString& name, int hertz) const {
        const bench::Footage footage = footageOf(hertz);
        return QTest::qWaitFor(
            [&, before = seenOf(name).count] {
                const auto [last, count] = seenOf(name);
                return count >= before + 10 && !last.isNull() &&
                       bench::psnrOf(bench::squaredError(
                           last, bench::stampedFrame(footage, bench::stampOf(last)))) > 28;
            },
            PatienceMs);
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
    void lookAtAll() const {
        protocol::VideoViews views;
        for (const voice::Attendee& other : status.others)
            views.push_back({{other.source}, 1});
        desk->lookAt(views);
    }

    crypto::Provider m_crypto = *crypto::Provider::create();
    SystemClock m_clock;

public:
    LiveClient client;
    voice::CallStatus status;
    std::optional<voice::CallEnd> end;
    std::shared_ptr<voice::VideoDesk> desk;
    std::optional<voice::Film> film;
    voice::Phone phone{{m_crypto, m_clock}, *client.operator->()};

private:
    int m_hertz;
    std::shared_ptr<Beeper> m_device;
    std::shared_ptr<Pictures> m_pictures = std::make_shared<Pictures>();
};

} // namespace sotto::test
