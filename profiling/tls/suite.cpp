#include "profiling/harness/suite.h"

#include "profiling/harness/timing.h"
#include "profiling/tls/handshake.h"

#include <deque>

namespace sotto::bench {
namespace {

using crypto::openssl::Key;
using crypto::openssl::KeyContext;

struct Certified {
    QString name;
    TlsPair pair;
    std::vector<double> validations;
};

Key ephemeralKey() {
    Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "X25519"));
    ensure(key != nullptr, "Cannot make an X25519 key.");
    return key;
}

void measureKeyExchange(Report& report) {
    report.heading(u"The key exchange, at each end of every handshake, whatever the certificate"_s);
    const Key ours = ephemeralKey();
    const Key theirs = ephemeralKey();
    const auto agree = [&] {
        const KeyContext context(EVP_PKEY_CTX_new_from_pkey(nullptr, ours.get(), nullptr));
        std::array<std::uint8_t, 32> secret{};
        std::size_t size = secret.size();
        ensure(context && EVP_PKEY_derive_init(context.get()) == 1 &&
                   EVP_PKEY_derive_set_peer(context.get(), theirs.get()) == 1 &&
                   EVP_PKEY_derive(context.get(), secret.data(), &size) == 1,
               "X25519 failed.");
    };
    reportMicroseconds(
        report, {{u"tls.ephemeral_key"_s, [] { ephemeralKey(); }}, {u"tls.shared_secret"_s, agree}}, 200ms);
}

/// The certificates take turns, so that a machine whose speed drifts slows all of them alike.
void measureLink(Report& report, std::deque<Certified>& servers, const QString& link,
                 std::chrono::milliseconds roundTrip, int rounds) {
    report.heading(roundTrip == 0ms ? u"On loopback"_s
                                    : u"Through a proxy with a round trip of %1 ms"_s.arg(roundTrip.count()));
    QHash<QString, std::vector<double>> samples;
    for (int round = 0; round < rounds; ++round) {
        for (Certified& server : servers) {
            const HandshakeTimes times = server.pair.connect(roundTrip);
            samples[server.name + "/tcp"_L1].push_back(times.connection);
            samples[server.name + "/handshake"_L1].push_back(times.handshake);
            server.validations.push_back(times.validation);
        }
    }
    for (const Certified& server : servers) {
        for (const QString& step : {u"tcp"_s, u"handshake"_s}) {
            report.figure(u"tls.%1.%2.%3_ms"_s.arg(server.name, link, step),
                          median(samples.value(server.name + u'/' + step)), u"ms"_s);
        }
    }
}

void runTls(const SuiteContext& context) {
    const int rounds = context.number(u"rounds"_s, 1, 200);
    std::deque<Certified> servers;
    for (const unsigned bits : {2048, 3072, 4096, 0})
        servers.push_back({bits == 0 ? u"ecdsa"_s : u"rsa%1"_s.arg(bits), TlsPair(bits), {}});
    for (const auto& [link, roundTrip] : {std::pair(u"loopback"_s, 0ms), {u"lan"_s, 1ms}, {u"wan"_s, 40ms}})
        measureLink(context.report, servers, link, roundTrip, rounds);

    context.report.heading(u"Validating the server's certificate, within those handshakes"_s);
    for (const Certified& server : servers)
        context.report.figure(u"tls.%1.validation"_s.arg(server.name), median(server.validations) * 1000,
                              u"us"_s);
    measureKeyExchange(context.report);
}

} // namespace

Suite tlsSuite() {
    return {u"tls"_s,
            u"Times each step of a TLS connection, for four kinds of certificate and three links."_s,
            {{u"rounds"_s, u"Connections for each certificate and link (default 15)."_s, u"N"_s, u"15"_s}},
            runTls};
}

} // namespace sotto::bench
