#include "client/e2ee/sframe.h"
#include "common/protocol/voice_frame.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QTest>

namespace sotto::e2ee {
namespace {

/// Its numbers become strings, because they need all 64 bits.
QJsonObject publishedVectors() {
    QFile file(QStringLiteral(SOTTO_VECTORS "/sframe/test-vectors.json"));
    if (!file.open(QIODevice::ReadOnly))
        return {};
    const QString text =
        QString::fromUtf8(file.readAll()).replace(QRegularExpression(u": *(\\d+)"_s), u": \"\\1\""_s);
    return QJsonDocument::fromJson(text.toUtf8()).object();
}

QByteArray bytesOf(const QJsonValue& hex) {
    return QByteArray::fromHex(hex.toString().toLatin1());
}
std::uint64_t numberOf(const QJsonValue& digits) {
    return digits.toString().toULongLong();
}

} // namespace

class SFrameVectorsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void sframeMatchesThePublishedVectors() {
        const QJsonObject vectors = publishedVectors();
        const QJsonArray headers = vectors["header"_L1].toArray();
        QVERIFY(headers.size() > 100);
        for (const QJsonValue vector : headers) {
            const protocol::SFrameHeader header{numberOf(vector["kid"_L1]), numberOf(vector["ctr"_L1])};
            const QByteArray encoded = bytesOf(vector["encoded"_L1]);
            Writer writer;
            header.write(writer);
            QCOMPARE(writer.take(), encoded);
            Reader reader(encoded);
            QVERIFY(protocol::SFrameHeader::read(reader) == header && reader.finished());
            Reader cut(ByteView(encoded).chopped(1));
            QVERIFY(!protocol::SFrameHeader::read(cut));
        }

        int checked = 0;
        for (const QJsonValue vector : vectors["sframe"_L1].toArray()) {
            if (numberOf(vector["cipher_suite"_L1]) != SFrameKey::Suite)
                continue;
            for (const auto library : {crypto::Library::MbedTls, crypto::Library::OpenSsl}) {
                const auto provider = *crypto::Provider::create(library);
                SFrameKey key(provider, numberOf(vector["kid"_L1]), bytesOf(vector["base_key"_L1]),
                              bytesOf(vector["metadata"_L1]));
                QCOMPARE(key.seal(numberOf(vector["ctr"_L1]), bytesOf(vector["pt"_L1])),
                         bytesOf(vector["ct"_L1]));
                QCOMPARE(key.open(bytesOf(vector["ct"_L1])), bytesOf(vector["pt"_L1]));
                ++checked;
            }
        }
        QVERIFY(checked > 0);
    }
};

} // namespace sotto::e2ee

QTEST_GUILESS_MAIN(sotto::e2ee::SFrameVectorsTest)
#include "sframe_test.moc"
