#include "profiling/crypto/parts.h"

#include <QCoreApplication>

namespace sotto::bench {
namespace {

struct Part {
    QLatin1StringView name;
    void (*measure)(const CryptoRun&);
};

constexpr std::array Parts{Part{"primitives"_L1, measurePrimitives}, Part{"bulk"_L1, measureBulk},
                           Part{"rsa"_L1, measureRsa}, Part{"agreement"_L1, measureAgreement},
                           Part{"channel"_L1, measureChannel}};

QStringList partNames() {
    QStringList names;
    for (const Part& part : Parts)
        names << part.name;
    return names;
}

NamedProvider forcedProvider(const QString& name, crypto::Library library) {
    auto provider = crypto::Provider::create(library);
    if (!provider)
        throw Failure(provider.error().detail);
    return {name, *std::move(provider)};
}

void runCrypto(const SuiteContext& context) {
    const QStringList chosen = context.chosen(partNames());
    const CryptoRun run{.provider = context.provider,
                        .libraries = {forcedProvider(u"mbedtls"_s, crypto::Library::MbedTls),
                                      forcedProvider(u"openssl"_s, crypto::Library::OpenSsl)},
                        .report = context.report,
                        .budget = std::chrono::milliseconds(context.number(u"milliseconds"_s, 1, 10'000)),
                        .rsaKeys = context.number(u"rsa-keys"_s, 1, 100),
                        .peers = context.arguments.value(u"peers"_s)};
    for (const Part& part : Parts) {
        if (chosen.contains(part.name))
            part.measure(run);
    }
}

} // namespace

Suite cryptoSuite() {
    return {
        u"crypto"_s,
        u"Times both back ends, and the channel beside the libraries of Signal and Matrix."_s,
        {partOption(partNames()),
         {u"milliseconds"_s, u"Time to spend on each operation (default 150)."_s, u"N"_s, u"150"_s},
         {u"rsa-keys"_s, u"RSA keys to generate for each size and back end (default 5)."_s, u"N"_s, u"5"_s},
         {u"peers"_s, u"Where profiling/fetch-peers has put its programs."_s, u"DIR"_s,
          QCoreApplication::applicationDirPath() + "/../../peers"_L1}},
        runCrypto};
}

} // namespace sotto::bench
