#include "common/protocol/merkle.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

namespace sotto::protocol {

/// The vectors of transparency-dev/merkle, for the tree of RFC 6962 and 9162.
class MerkleVectorsTest : public QObject {
    Q_OBJECT

    const crypto::Provider m_crypto = *crypto::Provider::create();
    QJsonObject m_vectors;

    /// A hash of another length cannot be parsed, so it stands here as one that is equal only to itself.
    crypto::Digest hashIn(const QJsonValue& value) const {
        const QByteArray bytes = QByteArray::fromBase64(value.toString().toLatin1());
        return crypto::Digest::from(bytes).value_or(m_crypto.sha256({"odd", bytes}));
    }

    HashPath pathIn(const QJsonValue& test) const {
        HashPath path;
        for (const QJsonValue hash : test["proof"_L1].toArray())
            path.push_back(hashIn(hash));
        return path;
    }

    static std::uint64_t numberIn(const QJsonValue& value) {
        return value.toDouble() >= 0x1p63 ? std::numeric_limits<std::uint64_t>::max() : value.toInteger();
    }

private Q_SLOTS:
    void initTestCase() {
        QFile file(QStringLiteral(SOTTO_VECTORS "/merkle/rfc6962-merkle.json"));
        QVERIFY(file.open(QIODevice::ReadOnly));
        m_vectors = QJsonDocument::fromJson(file.readAll()).object();
        QCOMPARE(m_vectors["inclusion"_L1].toArray().size() + m_vectors["consistency"_L1].toArray().size(),
                 196);
    }

    void onlyThePublishedInclusionsHold() {
        for (const QJsonValue test : m_vectors["inclusion"_L1].toArray()) {
            const TreeRoot tree{numberIn(test["treeSize"_L1]), hashIn(test["root"_L1])};
            const bool hasLeaf = test["leafHash"_L1].toString().size() == 44;
            QVERIFY2((hasLeaf && tree.includes(m_crypto, numberIn(test["leafIdx"_L1]),
                                               hashIn(test["leafHash"_L1]), pathIn(test))) !=
                         test["wantErr"_L1].toBool(),
                     qPrintable(test["name"_L1].toString()));
        }
    }

    void onlyThePublishedExtensionsHold() {
        for (const QJsonValue test : m_vectors["consistency"_L1].toArray()) {
            const TreeRoot tree{numberIn(test["size2"_L1]), hashIn(test["root2"_L1])};
            QVERIFY2(tree.extends(m_crypto, {numberIn(test["size1"_L1]), hashIn(test["root1"_L1])},
                                  pathIn(test)) != test["wantErr"_L1].toBool(),
                     qPrintable(test["name"_L1].toString()));
        }
    }

    void theProverGivesThePublishedRootsAndPathsThatHold() {
        std::vector<HashPath> levels(1);
        for (const QJsonValue leaf : m_vectors["leafInputsHex"_L1].toArray())
            levels[0].push_back(leafHash(m_crypto, QByteArray::fromHex(leaf.toString().toLatin1())));
        while (levels.back().size() > 1) {
            const HashPath below = levels.back();
            levels.emplace_back();
            for (std::size_t index = 0; index < below.size(); index += 2)
                levels.back().push_back(nodeHash(m_crypto, below[index], below[index + 1]));
        }
        const TreeProver prover(m_crypto,
                                [&](int level, std::uint64_t index) { return levels.at(level).at(index); });
        for (int size = 1; size <= 8; ++size) {
            const TreeRoot tree = prover.root(size);
            QCOMPARE(tree.hash.toHex(), m_vectors["rootHashesHexBySize"_L1].toArray().at(size).toString());
            for (int index = 0; index < size; ++index) {
                QVERIFY(tree.includes(m_crypto, index, levels[0][index], prover.inclusion(index, size)));
                QVERIFY(tree.extends(m_crypto, prover.root(index + 1), prover.consistency(index + 1, size)));
            }
        }
    }
};

} // namespace sotto::protocol

QTEST_GUILESS_MAIN(sotto::protocol::MerkleVectorsTest)
#include "merkle_test.moc"
