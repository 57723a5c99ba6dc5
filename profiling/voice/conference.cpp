// The cost of a full call, to the server and to one client.

#include "profiling/harness/timing.h"
#include "profiling/relay/process_meter.h"
#include "profiling/relay/sotto_subject.h"
#include "profiling/speech/simulated_call.h"
#include "profiling/voice/bare_seat.h"
#include "profiling/voice/live_end.h"
#include "profiling/voice/parts.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <thread>

namespace sotto::bench {
namespace {

constexpr int FullCall = protocol::MaxCallSeats;
constexpr int Speakers = 3;
constexpr int FramesPerSecond = voice::SampleRate / voice::FrameSize;
/// A quiet office: what the microphones of those who listen pick up.
constexpr voice::Loudness RoomLoudness = 45;

/// Calls `send` for each of `senders` once in each frame's time, evenly spread, as separate machines would.
void pace(int senders, int frames, const std::function<void(int sender)>& send) {
    const auto start = SteadyClock::now();
    const std::chrono::nanoseconds period = voice::BlockTime * voice::BlocksPerFrame;
    for (int turn = 0; turn < senders * frames; ++turn) {
        std::this_thread::sleep_until(start + period * turn / senders);
        send(turn % senders);
    }
}

int drain(const LoopbackUdp& socket, std::chrono::milliseconds wait = {}) {
    int count = 0;
    while (socket.receive(wait))
        ++count;
    return count;
}

/// The least that a forwarder can do: one blocking read, and one write for each other address.
class BareForwarder {
public:
    explicit BareForwarder(int core) {
        std::vector<sockaddr_in> addresses;
        for (int number = 0; number < FullCall; ++number) {
            const quint16 port = sockets.emplace_back(m_socket.port()).port();
            addresses.push_back({AF_INET, qToBigEndian(port), {qToBigEndian(INADDR_LOOPBACK)}});
        }
        m_thread = std::jthread([this, core, addresses] {
            pinToCore(core);
            while (forwardOne(addresses)) {
            }
        });
    }

    /// An empty datagram ends the loop.
    ~BareForwarder() { ::send(sockets.front().descriptor(), "", 0, 0); }

    double cpuSeconds() {
        clockid_t clock = 0;
        timespec used{};
        ensure(::pthread_getcpuclockid(m_thread.native_handle(), &clock) == 0 &&
                   ::clock_gettime(clock, &used) == 0,
               "The bare forwarder has stopped.");
        return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) * 1e-9;
    }

    std::vector<LoopbackUdp> sockets;

private:
    bool forwardOne(const std::vector<sockaddr_in>& addresses) {
        sockaddr_in from{};
        socklen_t fromSize = sizeof from;
        const ssize_t size = ::recvfrom(m_socket.descriptor(), m_bytes.data(), m_bytes.size(), 0,
                                        reinterpret_cast<sockaddr*>(&from), &fromSize);
        if (size <= 0)
            return false;
        for (const sockaddr_in& to : addresses) {
            if (to.sin_port != from.sin_port)
                ::sendto(m_socket.descriptor(), m_bytes.data(), size, 0,
                         reinterpret_cast<const sockaddr*>(&to), sizeof to);
        }
        return true;
    }

    LoopbackUdp m_socket;
    std::array<char, protocol::Hop::MaxDatagramSize> m_bytes{};
    std::jthread m_thread;
};

/// A seat that sends prepared packets under a key of its own.
struct Extra {
    Extra(const crypto::Provider& crypto, RawClient connection, const protocol::CallId& call)
        : seat(crypto, std::move(connection), call), key(randomVoiceKey(crypto, call, seat.source)),
          sealer(key->expand(crypto)) {
        seat.confirmAddress();
    }

    ByteView nextDatagram(const std::vector<QByteArray>& packets) {
        const QByteArray frame =
            valueOf(sealer.seal(sent * voice::BlocksPerFrame, packets[sent % packets.size()]));
        ++sent;
        return seat.hop.seal(protocol::DatagramKind::Frame, frame);
    }

    BareSeat seat;
    std::shared_ptr<const voice::VoiceKey> key;
    e2ee::SFrameKey sealer;
    std::uint64_t sent = 0;
};

std::vector<QByteArray> packetsOf(SoundView sound) {
    voice::Encoder encoder;
    std::vector<QByteArray> packets;
    for (; sound.size() >= voice::FrameSize; sound = sound.subspan(voice::FrameSize)) {
        voice::FrameSamples samples{};
        std::ranges::copy(sound.first(voice::FrameSize), samples.begin());
        packets.push_back(
            voice::VoicePacket{false, voice::loudnessOf(samples), encoder.encode(samples)}.encode());
    }
    return packets;
}

/// A server with `extras` seats taken in one call.
struct Conference {
    Conference(const crypto::Provider& crypto, int extraCount)
        : population(crypto, FullCall, FullCall), server(population, usableCores().back()),
          call(crypto.randomId<protocol::CallId>()) {
        for (int number = 0; number < extraCount; ++number)
            extras.emplace_back(crypto, server.connect(number), call);
    }

    Population population;
    SottoSubject server;
    protocol::CallId call;
    std::deque<Extra> extras;
};

} // namespace

void measureForwarding(const VoiceRun& run) {
    run.report.heading(u"The server's CPU for each forwarded packet, with 25 sending"_s);
    Conference conference(run.crypto, FullCall);
    BareForwarder bare(usableCores().back());
    const std::vector<QByteArray> packets = packetsOf(run.sentences.front());

    // Half a second of the same datagrams through one forwarder. Gives microseconds for each that arrived.
    const auto turn = [&](const auto& socketOf, const auto& cpu) {
        constexpr int Frames = FramesPerSecond / 2;
        const double before = cpu();
        int arrived = 0;
        pace(FullCall, Frames, [&](int sender) {
            arrived += drain(socketOf(sender));
            socketOf(sender).send(conference.extras[sender].nextDatagram(packets));
        });
        for (int listener = 0; listener < FullCall; ++listener)
            arrived += drain(socketOf(listener), 1ms);
        ensure(arrived > Frames * FullCall * (FullCall - 1) / 2,
               "Most packets were lost. Try on an idle machine.");
        return (cpu() - before) * 1e6 / arrived;
    };
    Samples ours;
    Samples theirs;
    for (auto left = run.duration; left > 0s; --left) {
        ours.push_back(turn([&](int number) -> auto& { return conference.extras[number].seat.udp; },
                            [&] { return cpuSeconds(conference.server.processId()); }));
        theirs.push_back(turn([&](int number) -> auto& { return bare.sockets[number]; },
                              [&] { return bare.cpuSeconds(); }));
    }
    run.report.figure(u"voice.forward_us"_s, median(ours), u"us"_s);
    run.report.figure(u"voice.forward_bare_us"_s, median(theirs), u"us"_s,
                      u"recvfrom and sendto, nothing else"_s);
    run.report.figure(u"voice.forward_cost"_s, speedup(theirs, ours), u"x"_s);
}

void measureClientLoad(const VoiceRun& run) {
    run.report.heading(u"One client in a call of 25, with 3 speaking"_s);
    Conference conference(run.crypto, FullCall - 1);
    std::vector<std::vector<QByteArray>> sounds;
    sounds.reserve(Speakers + 1);
    for (int speaker = 0; speaker < Speakers; ++speaker)
        sounds.push_back(packetsOf(run.sentences.at(speaker)));
    sounds.push_back(packetsOf(noise(samplesIn(1s), RoomLoudness, 1)));

    const auto device = std::make_shared<TapeDevice>(noise(samplesIn(run.duration + 5s), RoomLoudness, 2));
    LiveEnd client(run.crypto, conference.server.connect(FullCall - 1), conference.call, device,
                   {.hasShortFrames = false});
    for (const Extra& extra : conference.extras)
        client.listenTo(extra.key);
    const auto send = [&](int sender) {
        Extra& extra = conference.extras[sender];
        drain(extra.seat.udp);
        extra.seat.udp.send(extra.nextDatagram(sounds[std::min(sender, Speakers)]));
    };
    pace(FullCall - 1, FramesPerSecond / 2, send);
    const double before = device->cpuSeconds;
    pace(FullCall - 1, FramesPerSecond * static_cast<int>(run.duration.count()), send);
    const double used = device->cpuSeconds - before;

    const auto& voices = client.report().voices;
    ensure(std::ranges::count_if(voices, [](const auto& voice) { return voice.second.heard; }) ==
               FullCall - 1,
           "The client did not hear everyone.");
    run.report.figure(u"voice.client_cpu_percent"_s, 100 * used / static_cast<double>(run.duration.count()),
                      u"%"_s, u"of a core, for the media thread"_s);
}

} // namespace sotto::bench
