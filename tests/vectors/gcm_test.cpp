#include "tests/common/crypto/fixtures.h"

#include <QFile>

namespace sotto::crypto {
namespace {

using NistCase = QHash<QByteArray, QByteArray>;

const QString NistFolder = QStringLiteral(SOTTO_VECTORS "/nist/");

/// The cases with a 96-bit IV and a 128-bit tag. A forgery has the field FAIL.
QList<NistCase> readNistCases(const QString& name) {
    QFile file(NistFolder + name);
    if (!file.open(QIODevice::ReadOnly))
        return {};
    QList<NistCase> cases;
    for (const QByteArray& line : file.readAll().split('\n')) {
        const QByteArrayList parts = line.split('=');
        if (line.startsWith("Count"))
            cases.emplaceBack();
        else if (!cases.isEmpty())
            cases.last().insert(parts.first().trimmed(), QByteArray::fromHex(parts.last()));
    }
    cases.removeIf(
        [](const NistCase& one) { return one["IV"].size() != Nonce::Size || one["Tag"].size() != TagSize; });
    return cases;
}

Nonce nonceOf(const NistCase& one) {
    return Nonce::from(one["IV"]).value_or(Nonce{});
}

} // namespace

class GcmVectorsTest : public OnEachLibrary {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addLibraryRows(); }

    void gcmSealsAsNistDoes() {
        const QList<NistCase> cases = readNistCases(u"gcmEncryptExtIV256.rsp"_s);
        QCOMPARE(cases.size(), 375);
        const auto gcm = provider().gcm(Workload::Messages);
        for (const NistCase& one : cases) {
            gcm->setKey(keyView(one["Key"]));
            QCOMPARE(sealWith(*gcm, nonceOf(one), one["AAD"], one["PT"]), one["CT"] + one["Tag"]);
        }
    }

    void gcmOpensAndRefusesAsNistDoes() {
        const QList<NistCase> cases = readNistCases(u"gcmDecrypt256.rsp"_s);
        QCOMPARE(cases.size(), 375);
        QVERIFY(std::ranges::count_if(cases, [](const NistCase& one) { return one.contains("FAIL"); }) > 100);
        const auto gcm = provider().gcm(Workload::Messages);
        for (const NistCase& one : cases) {
            gcm->setKey(keyView(one["Key"]));
            QCOMPARE(openWith(*gcm, nonceOf(one), one["AAD"], QByteArray(one["CT"] + one["Tag"])),
                     one.contains("FAIL") ? std::nullopt : std::optional(one["PT"]));
        }
    }
};

} // namespace sotto::crypto

QTEST_GUILESS_MAIN(sotto::crypto::GcmVectorsTest)
#include "gcm_test.moc"
