#include "client/e2ee/limits.h"
#include "profiling/crypto/conversation.h"
#include "profiling/crypto/outside_peer.h"
#include "profiling/crypto/parts.h"
#include "profiling/harness/timing.h"
#include "profiling/specimens/channel_pair.h"

#include <numeric>

namespace sotto::bench {
namespace {

class SottoConversation final : public Conversation {
public:
    /// Reloaded parses and writes each side's state for every message, as libsignal's API forces it to.
    enum class State : std::uint8_t { InMemory, Reloaded };

    SottoConversation(const crypto::Provider& provider, State state) : m_pair(provider), m_state(state) {}

    void deliver(Sender sender, const QByteArray& text) override {
        ChannelEnd& from = sender == Sender::Alice ? m_pair.alice : m_pair.bob;
        ChannelEnd& to = sender == Sender::Alice ? m_pair.bob : m_pair.alice;
        const QString sent = QString::fromUtf8(text);
        const e2ee::Message message = to.receive(from.send(e2ee::TextBody{sent}));
        const auto* body = std::get_if<e2ee::TextBody>(&message.body);
        ensure(body != nullptr && body->text == sent, "A message changed on its way. Run the tests.");
        if (m_state == State::Reloaded) {
            reload(from.channel);
            reload(to.channel);
        }
    }

private:
    static void reload(e2ee::Channel& channel) {
        SecretWriter writer;
        channel.writeTo(writer);
        const SecretBytes stored = writer.take();
        Reader reader(stored.view());
        channel = e2ee::Channel::readFrom(reader);
    }

    ChannelPair m_pair;
    State m_state;
};

enum class Pattern : std::uint8_t { OneWay, PingPong };

Operation oneMessage(const std::shared_ptr<Conversation>& conversation, Pattern pattern) {
    using Sender = Conversation::Sender;
    return [conversation, pattern, text = sampleText(), sender = Sender::Alice]() mutable {
        if (pattern == Pattern::PingPong)
            sender = sender == Sender::Alice ? Sender::Bob : Sender::Alice;
        conversation->deliver(sender, text);
    };
}

void measurePattern(const CryptoRun& run, const QString& prefix, Pattern pattern) {
    using State = SottoConversation::State;
    const crypto::Provider openSslGcm = valueOf(crypto::Provider::fromRoutes(
        std::array{crypto::Route{crypto::Algorithm::MessageGcm, crypto::Library::OpenSsl}}));
    NamedBatches operations;
    const auto enter = [&](const QString& name, const std::shared_ptr<Conversation>& conversation) {
        if (conversation)
            operations.emplace_back(prefix + name, batchOf(oneMessage(conversation, pattern)));
        else
            run.report.note(
                name + " was missing when this program was built. Run scripts/setup and build again."_L1);
    };
    enter(u"sotto"_s, std::make_shared<SottoConversation>(run.provider, State::InMemory));
    enter(u"sotto_reloaded"_s, std::make_shared<SottoConversation>(run.provider, State::Reloaded));
    enter(u"sotto_openssl_gcm"_s, std::make_shared<SottoConversation>(openSslGcm, State::InMemory));
    for (const NamedProvider& library : run.libraries)
        enter("sotto_"_L1 + library.name,
              std::make_shared<SottoConversation>(library.provider, State::InMemory));
    enter(u"libsignal"_s, signalConversation());
    enter(u"libolm"_s, olmConversation(run.provider));

    const auto invite = [&](const QString& name, const QString& program, const QString& work) {
        if (const Batch peer = outsidePeer(run.peers + u'/' + program, work))
            operations.emplace_back(prefix + name, peer);
        else
            run.report.note(name + " is missing. Run profiling/fetch-peers."_L1);
    };
    const QString work = prefix.section(u'.', 1, 1);
    invite(u"vodozemac"_s, u"vodozemac/bin/vodozemac-peer"_s, work);
    invite(u"signal"_s, u"signal/peer.mjs"_s, work);
    invite(u"signal_binding"_s, u"signal/peer.mjs"_s, u"binding"_s);

    const auto samples = reportMicroseconds(run.report, operations, run.budget * 4);
    const auto compare = [&](const QString& figure, const QString& ours, const QString& theirs) {
        if (samples.contains(prefix + theirs))
            run.report.figure(prefix + figure, speedup(samples[prefix + ours], samples[prefix + theirs]),
                              u"ratio"_s, u"%1 against %2"_s.arg(ours, theirs));
    };
    compare(u"speedup"_s, u"sotto"_s, u"libsignal"_s);
    compare(u"speedup_reloaded"_s, u"sotto_reloaded"_s, u"libsignal"_s);
    compare(u"speedup_openssl_gcm"_s, u"sotto_openssl_gcm"_s, u"libsignal"_s);
    compare(u"speedup_olm"_s, u"sotto"_s, u"libolm"_s);
    for (const QString& peer : {u"vodozemac"_s, u"signal"_s}) {
        if (samples.contains(prefix + peer))
            reportSpread(run.report, prefix + "against_"_L1 + peer,
                         speedups(samples[prefix + "sotto"_L1], samples[prefix + peer]), u"ratio"_s);
    }
}

/// Only ping-pong has ratchet steps, so no pattern has more exchanges. The median message carries none.
void measureKemShare(const CryptoRun& run) {
    constexpr int Messages = 50 * e2ee::TurnsBetweenKems;
    const e2ee::TextBody text{QString::fromUtf8(sampleText())};
    ChannelPair pair(run.provider);
    Samples sizes;
    Samples times;
    for (int turn = 0; turn < Messages; ++turn) {
        ChannelEnd& from = turn % 2 == 0 ? pair.bob : pair.alice;
        ChannelEnd& to = turn % 2 == 0 ? pair.alice : pair.bob;
        QByteArray envelope;
        times.push_back(secondsFor([&] { to.receive(envelope = from.send(text)); }));
        sizes.push_back(static_cast<double>(envelope.size()));
    }
    const auto meanOf = [](const Samples& all) {
        return std::accumulate(all.begin(), all.end(), 0.0) / Messages;
    };
    run.report.figure(u"channel.kem.bytes"_s, meanOf(sizes) - median(sizes), u"bytes"_s,
                      u"that ML-KEM adds to the mean message"_s);
    run.report.figure(u"channel.kem.time"_s, meanOf(times) / median(times), u"ratio"_s,
                      u"of the mean message to one without it"_s);
}

} // namespace

void measureChannel(const CryptoRun& run) {
    run.report.heading(u"Encrypting and decrypting a 100-byte text, always in one direction"_s);
    measurePattern(run, u"channel.one_way."_s, Pattern::OneWay);
    run.report.heading(u"The same, with a ratchet step for each message"_s);
    measurePattern(run, u"channel.ping_pong."_s, Pattern::PingPong);
    measureKemShare(run);
    run.report.note(
        u"Not like for like: only Sotto writes and parses JSON and pads to 256 bytes; libsignal and"_s);
    run.report.note(
        u"sotto_reloaded parse and write their state for each message; libolm also codes base64."_s);
    run.report.note(
        u"signal is Signal's current library through Node, and signal_binding what Node's part costs."_s);
}

} // namespace sotto::bench
