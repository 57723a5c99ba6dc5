#include "common/protocol/limits.h"
#include "common/protocol/requests.h"
#include "common/protocol/signed_prekey.h"

#include <QTest>

using namespace sotto;
using namespace sotto::protocol;

class RecordsTest : public QObject {
    Q_OBJECT

    crypto::Provider m_crypto = *crypto::Provider::create();
    std::unique_ptr<crypto::RsaPrivateKey> m_identity = m_crypto.generateRsa(RsaBits);
    std::unique_ptr<crypto::RsaPrivateKey> m_signing = m_crypto.generateRsa(RsaBits);

    DeviceRecord device(DeviceId id, const crypto::RsaPrivateKey& key) const {
        DeviceRecord record{id};
        record.keys.set(KeyType::RsaSigning, key.publicDer())
            .set(KeyType::X25519, m_crypto.generateX25519().publicKey);
        return record;
    }

    DeviceList signedList(DeviceList list) const {
        list.sign(*m_identity);
        return list;
    }

    DeviceList firstList() const { return signedList({.devices = {device(1, *m_signing)}}); }

    DeviceList withAnotherDevice(const DeviceList& list) const {
        DeviceList next = list.successor(m_crypto);
        next.devices.push_back(device(next.nextDeviceId++, *m_signing));
        return signedList(next);
    }

private Q_SLOTS:
    void aListKeepsWhatALaterVersionAdded() {
        DeviceList list = firstList();
        list.devices.front().keys.set(static_cast<KeyType>(200), "from a later version");
        list.devices.front().later = "fields of a later version";
        QCOMPARE(DeviceList::verify(m_crypto, signedList(list).encoded)->devices, list.devices);
    }

    void noByteOfAListCanChange() {
        const QByteArray record = firstList().encoded;
        for (qsizetype index = 0; index < record.size(); ++index) {
            QByteArray changed = record;
            changed[index] = static_cast<char>(changed[index] ^ 1);
            QVERIFY2(!DeviceList::verify(m_crypto, changed), qPrintable(QString::number(index)));
        }
    }

    void aListHoldsEightDevicesAndNoWeakKey() {
        DeviceList list = firstList();
        while (std::ssize(list.devices) < MaxDevices)
            list = withAnotherDevice(list);
        QVERIFY(DeviceList::verify(m_crypto, list.encoded));
        QVERIFY(DeviceList::verify(m_crypto, withAnotherDevice(list).encoded).is(ErrorCode::Malformed));
        const DeviceList weak = signedList({.devices = {device(1, *m_crypto.generateRsa(2048))}});
        QVERIFY(DeviceList::verify(m_crypto, weak.encoded).is(ErrorCode::BadKey));
    }

    void olderAndForkedListsAreRefusedAcrossAGap() {
        const DeviceList first = firstList();
        const DeviceList second = withAnotherDevice(first);
        const DeviceList fourth = withAnotherDevice(withAnotherDevice(second));
        const DeviceList rival = withAnotherDevice(first);
        QVERIFY(fourth.checkFollows(m_crypto, second));
        QVERIFY(second.checkFollows(m_crypto, second));
        QVERIFY(first.checkFollows(m_crypto, second).is(ErrorCode::StaleDeviceList));
        QVERIFY(rival.checkFollows(m_crypto, second).is(ErrorCode::ForkedDeviceList));
        QVERIFY(fourth.checkFollows(m_crypto, rival).is(ErrorCode::ForkedDeviceList));
    }

    void aDeviceIdIsNeverReused() {
        DeviceList without = withAnotherDevice(firstList()).successor(m_crypto);
        without.devices.pop_back();
        without = signedList(without);
        DeviceList again = without.successor(m_crypto);
        again.devices.push_back(device(2, *m_signing));
        QVERIFY(signedList(again).checkFollows(m_crypto, without).is(ErrorCode::ForkedDeviceList));
    }

    void aSignerCannotBorrowTheIdOfAListedDevice() {
        const DeviceList list = withAnotherDevice(firstList());
        const DeviceList later = withAnotherDevice(list);
        QVERIFY(!list.disowns(1, firstList().encoded) && !list.disowns(3, later.encoded));
        QVERIFY(list.disowns(1, signedList({.devices = {device(1, *m_identity)}}).encoded));
        DeviceList changed = list;
        changed.keyChanges.emplace_back();
        QVERIFY2(changed.disowns(3, later.encoded), "That list lacks a change of keys.");
    }

    void aPrekeyBelongsToOneDevice() {
        const DeviceList list = withAnotherDevice(firstList());
        const AccountId account = list.account(m_crypto);
        const SignedPrekey prekey{{account, 1}, Suite, {}};
        QVERIFY(SignedPrekey::verify(m_crypto, prekey.sign(*m_signing), account, list.devices[0]));
        QVERIFY(!SignedPrekey::verify(m_crypto, prekey.sign(*m_signing), account, list.devices[1]));
        QVERIFY(!SignedPrekey::verify(m_crypto, prekey.sign(*m_signing), {}, list.devices[0]));
        QVERIFY(SignedPrekey::verify(m_crypto, prekey.sign(*m_identity), account, list.devices[0])
                    .is(ErrorCode::BadSignature));
    }

    void aJoinProofBindsNameInviteAndServer() {
        const DeviceList list = firstList();
        const crypto::Digest authority = m_crypto.sha256({"a CA"});
        JoinRequest join{u"ana"_s,
                         m_crypto.randomId<InviteToken>(),
                         list.encoded,
                         1,
                         SignedPrekey{{list.account(m_crypto), 1}, Suite, {}}.sign(*m_signing),
                         {}};
        join.prove(*m_signing, authority);
        QVERIFY(JoinRequest::fromJson(join.toJson())->verify(m_crypto, authority));
        QVERIFY(join.verify(m_crypto, {}).is(ErrorCode::BadSignature));
        JoinRequest renamed = join;
        renamed.name = u"ben"_s;
        QVERIFY(renamed.verify(m_crypto, authority).is(ErrorCode::BadSignature));
        join.token.reset();
        QVERIFY(join.verify(m_crypto, authority).is(ErrorCode::BadSignature));
    }
};

QTEST_APPLESS_MAIN(RecordsTest)
#include "records_test.moc"
