#include "profiling/crypto/parts.h"
#include "profiling/harness/timing.h"

#include <QElapsedTimer>

namespace sotto::bench {
namespace {

/// Reports the time to generate a key, and gives the last one.
SecretBytes measureGeneration(const CryptoRun& run, int bits) {
    std::vector<Samples> milliseconds(run.libraries.size());
    SecretBytes der;
    for (int key = 0; key < run.rsaKeys; ++key) {
        for (std::size_t i = 0; i < run.libraries.size(); ++i) {
            QElapsedTimer timer;
            timer.start();
            der = run.libraries[i].provider.generateRsa(bits)->privateDer();
            milliseconds[i].push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
        }
    }
    for (std::size_t i = 0; i < run.libraries.size(); ++i)
        run.report.figure(
            u"rsa%1.generate.%2"_s.arg(bits).arg(run.libraries[i].name), median(milliseconds[i]), u"ms"_s,
            u"median of %1, from %2 to %3"_s.arg(run.rsaKeys)
                .arg(readable(percentile(milliseconds[i], 0)), readable(percentile(milliseconds[i], 1))));
    return der;
}

void addKeyOperations(NamedOperations& operations, const NamedProvider& library, const SecretBytes& der) {
    const std::shared_ptr<crypto::RsaPrivateKey> secret = *library.provider.rsaPrivateKey(der.view());
    const std::shared_ptr<crypto::RsaPublicKey> open = *library.provider.rsaPublicKey(secret->publicDer());
    const QByteArray message(32, 'x');
    const QByteArray signature = secret->sign(message);
    const QByteArray wrapped = *open->encrypt(message, {});
    const auto name = [&](const char* operation) {
        return u"rsa%1.%2.%3"_s.arg(secret->bits()).arg(QLatin1StringView(operation), library.name);
    };
    operations.emplace_back(name("sign"), [=] { secret->sign(message); });
    operations.emplace_back(name("verify"), [=] {
        ensure(open->verify(message, signature), "A signature did not verify. Run the crypto tests.");
    });
    operations.emplace_back(name("wrap"), [=] { valueOf(open->encrypt(message, {})); });
    operations.emplace_back(name("unwrap"), [=] { valueOf(secret->decrypt(wrapped, {})); });
}

} // namespace

void measureRsa(const CryptoRun& run) {
    for (const int bits : {2048, 3072, 4096}) {
        run.report.heading(u"RSA-%1, with PSS and OAEP"_s.arg(bits));
        const SecretBytes der = measureGeneration(run, bits);
        NamedOperations operations;
        for (const NamedProvider& library : run.libraries)
            addKeyOperations(operations, library, der);
        reportMicroseconds(run.report, operations, run.budget);
    }
}

} // namespace sotto::bench
