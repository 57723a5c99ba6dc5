#include "profiling/crypto/parts.h"
#include "profiling/harness/timing.h"

namespace sotto::bench {
namespace {

using crypto::Provider;

constexpr std::array<qsizetype, 7> Sizes{16, 64, 256, 1024, 8192, 65'536, 1'048'576};

/// Any key takes the same time.
constexpr std::array<std::uint8_t, 32> TimingKey{1};

std::shared_ptr<crypto::Gcm> keyedCipher(const Provider& provider) {
    std::shared_ptr<crypto::Gcm> gcm = provider.gcm(crypto::Workload::Messages);
    gcm->setKey(TimingKey);
    return gcm;
}

Operation sealing(const Provider& provider, const QByteArray& input) {
    return [gcm = keyedCipher(provider), input,
            sealed = QByteArray(input.size() + crypto::TagSize, '\0')]() mutable {
        gcm->seal({}, {}, input, mutableBytes(sealed));
    };
}

Operation opening(const Provider& provider, const QByteArray& input) {
    QByteArray sealed(input.size() + crypto::TagSize, '\0');
    keyedCipher(provider)->seal({}, {}, input, mutableBytes(sealed));
    return [gcm = keyedCipher(provider), sealed, opened = QByteArray(input.size(), '\0')]() mutable {
        ensure(gcm->open({}, {}, sealed, mutableBytes(opened)),
               "A sealed value did not open. Run the crypto tests.");
    };
}

Operation hashing(const Provider& provider, const QByteArray& input) {
    return [&provider, input] { provider.sha256({input}); };
}

Operation authenticating(const Provider& provider, const QByteArray& input) {
    return [&provider, input, mac = crypto::Digest()]() mutable {
        provider.hmacSha256(TimingKey, input, mac.bytes);
    };
}

Operation deriving(const Provider& provider, const QByteArray& input) {
    return [&provider, input, key = crypto::Digest()]() mutable {
        provider.hkdfSha256(TimingKey, input, "label", key.bytes);
    };
}

Operation drawing(const Provider& provider, const QByteArray& input) {
    return [&provider, output = input]() mutable { provider.random(mutableBytes(output)); };
}

struct Primitive {
    QString name;
    QString title;
    Operation (*prepare)(const Provider&, const QByteArray& input);
};

/// Takes the cost of a byte from the slope between the smallest and the largest size; what is left of the
/// smallest is the cost of a call.
void reportCurve(Report& report, const QString& prefix, std::span<const Samples> bySize) {
    for (std::size_t i = 0; i < Sizes.size(); ++i) {
        const double nanoseconds = median(bySize[i]);
        const double bytes = static_cast<double>(Sizes.at(i));
        report.figure(u"%1.%2"_s.arg(prefix).arg(Sizes.at(i)), nanoseconds, u"ns"_s,
                      readable(bytes / nanoseconds) + " GB/s"_L1);
    }
    const double smallest = median(bySize.front());
    const double perByte =
        (median(bySize.back()) - smallest) / static_cast<double>(Sizes.back() - Sizes.front());
    const double perCall = smallest - (perByte * Sizes.front());
    report.figure(prefix + ".per_byte"_L1, perByte, u"ns"_s);
    report.figure(prefix + ".per_call"_L1, perCall, u"ns"_s,
                  u"as much as %1 bytes"_s.arg(qRound(perCall / perByte)));
}

void measurePrimitive(const CryptoRun& run, const Primitive& primitive) {
    run.report.heading(primitive.title + ", by size in bytes"_L1);
    std::vector<Operation> operations;
    for (const NamedProvider& library : run.libraries) {
        for (const qsizetype size : Sizes)
            operations.push_back(primitive.prepare(library.provider, QByteArray(size, 'x')));
    }
    const std::vector<Samples> samples = timeInterleaved(operations, run.budget);
    for (std::size_t i = 0; i < run.libraries.size(); ++i)
        reportCurve(run.report, primitive.name + u'.' + run.libraries[i].name,
                    std::span(samples).subspan(i * Sizes.size(), Sizes.size()));
}

} // namespace

void measurePrimitives(const CryptoRun& run) {
    for (const Primitive& primitive :
         {Primitive{u"gcm_seal"_s, u"AES-256-GCM sealing, key already set"_s, sealing},
          Primitive{u"gcm_open"_s, u"AES-256-GCM opening, key already set"_s, opening},
          Primitive{u"sha256"_s, u"SHA-256"_s, hashing},
          Primitive{u"hmac"_s, u"HMAC-SHA256, with keying and wiping"_s, authenticating},
          Primitive{u"hkdf"_s, u"HKDF-SHA256 to one key"_s, deriving},
          Primitive{u"random"_s, u"Random bytes"_s, drawing}})
        measurePrimitive(run, primitive);
}

} // namespace sotto::bench
