#include "common/base/encoding.h"
#include "common/base/literals.h"
#include "common/crypto/ml_kem.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

namespace sotto::crypto {

/// NIST's ACVP vectors for ML-KEM-768.
class MlKemVectorsTest : public QObject {
    Q_OBJECT

    using Case = QHash<QByteArray, QByteArray>;

    static QList<Case> casesOf(const QString& name, const QString& function = {}) {
        QFile file(QStringLiteral(SOTTO_VECTORS "/ml-kem/acvp-ml-kem-768-%1.json").arg(name));
        const QJsonObject all =
            QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()).object();
        QList<Case> cases;
        for (const QJsonValue group : all["testGroups"_L1].toArray()) {
            for (const QJsonValue test :
                 group["function"_L1].toString() == function ? group["tests"_L1].toArray() : QJsonArray()) {
                Case& one = cases.emplaceBack();
                for (const QString& key : test.toObject().keys())
                    one[key.toLatin1()] =
                        test[key] == true ? "yes"_ba : QByteArray::fromHex(test[key].toString().toLatin1());
            }
        }
        return cases;
    }

    static KeyView randomnessOf(const QByteArray& bytes) {
        return KeyView(unsignedData(bytes), KeyView::extent);
    }

private Q_SLOTS:
    void aSeedGivesThePublishedKey() {
        const QList<Case> cases = casesOf(u"keyGen"_s);
        QVERIFY(!cases.isEmpty());
        for (const Case& one : cases) {
            const QByteArray seed = one["d"] + one["z"];
            QCOMPARE(mlkem::publicKeyOf(Reader(seed).secret<KemSeed>()), one["ek"]);
            // Its short form and its expanded one are the same key, down to the secret for a wrong
            // ciphertext.
            const QByteArray wrong(KemCiphertextSize, 'x');
            QCOMPARE(mlkem::decapsulate(seed, wrong).value().view(),
                     mlkem::decapsulate(one["dk"], wrong).value().view());
        }
    }

    void encapsulates() {
        const QList<Case> cases = casesOf(u"encapDecap"_s, u"encapsulation"_s);
        QVERIFY(!cases.isEmpty());
        for (const Case& one : cases) {
            const KemCapsule capsule = mlkem::encapsulate(one["ek"], randomnessOf(one["m"])).value();
            QCOMPARE(capsule.ciphertext, one["c"]);
            QCOMPARE(capsule.secret.view(), one["k"]);
        }
    }

    void decapsulates() {
        const QList<Case> cases = casesOf(u"encapDecap"_s, u"decapsulation"_s);
        QVERIFY(!cases.isEmpty());
        for (const Case& one : cases)
            QCOMPARE(mlkem::decapsulate(one["dk"], one["c"]).value().view(), one["k"]);
    }

    void checksKeys() {
        const QList<Case> publicKeys = casesOf(u"encapDecap"_s, u"encapsulationKeyCheck"_s);
        const QList<Case> privateKeys = casesOf(u"encapDecap"_s, u"decapsulationKeyCheck"_s);
        QVERIFY(!publicKeys.isEmpty() && !privateKeys.isEmpty());
        const QByteArray filler(KemCiphertextSize, 'x');
        for (const Case& one : publicKeys)
            QCOMPARE(mlkem::encapsulate(one["ek"], randomnessOf(filler)).has_value(),
                     one["testPassed"] == "yes");
        for (const Case& one : privateKeys)
            QCOMPARE(mlkem::decapsulate(one["dk"], filler).has_value(), one["testPassed"] == "yes");
    }
};

} // namespace sotto::crypto

QTEST_GUILESS_MAIN(sotto::crypto::MlKemVectorsTest)
#include "ml_kem_test.moc"
