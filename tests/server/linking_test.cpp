#include "common/protocol/link_requests.h"
#include "tests/server/support/office.h"

#include <QTest>

namespace sotto::test {

namespace op = protocol::op;

class LinkingTest : public QObject {
    Q_OBJECT

    Office m_office;
    protocol::InviteLink m_server = m_office.invite();

    static QJsonObject slot(char16_t digit, int step = 1, const QByteArray& note = {}) {
        return {{u"link"_s, QString(32, digit)}, {u"step"_s, step}, {u"note"_s, protocol::toBase64(note)}};
    }

    static QByteArray challenge(RawClient& client) {
        return protocol::fromBase64(client.require(op::Challenge).value("challenge"_L1));
    }

    QString joinWithoutInvite(Person& person) const {
        const QJsonObject reply =
            m_office.greeted().ask(op::Join, person.joinRequest(m_server, false).toJson());
        person.certificate = protocol::fromBase64(reply["certificate"_L1]);
        return errorOf(reply);
    }

private Q_SLOTS:
    void aDescendingListAdmitsItsNewDevice() {
        Person primary = m_office.member(u"ana"_s);
        Person original = primary;
        Person fork = Person(primary).linkDevice(testForge());
        Person laptop = primary.linkDevice(testForge());
        QCOMPARE(joinWithoutInvite(laptop), QString());
        const auto reply = RawClient(m_office.server.port(), laptop.credential()).logIn();
        QCOMPARE(reply.name, u"ana"_s);
        QCOMPARE(reply.listNumber, 2U);
        QCOMPARE(reply.prekeys.size(), 1U);

        QCOMPARE(joinWithoutInvite(fork), u"forked_device_list"_s);
        QCOMPARE(joinWithoutInvite(original), QString());
        QCOMPARE(RawClient(m_office.server.port(), original.credential()).logIn().listNumber, 2U);
        RawClient secondary = m_office.loggedIn(laptop);
        QCOMPARE(errorOf(secondary.ask(op::LinkOpen, slot(u'1'))), u"not_primary"_s);
    }

    void aSlotTakesOneNoteForEachStepAndOutlivesARestart() {
        const Person ben = m_office.member(u"ben"_s);
        RawClient newcomer = m_office.greeted();
        QCOMPARE(errorOf(newcomer.ask(op::LinkGet, slot(u'2'))), u"link_unknown"_s);
        m_office.loggedIn(ben).require(op::LinkOpen, slot(u'2'));
        QVERIFY(!newcomer.require(op::LinkGet, slot(u'2')).contains("note"_L1));
        const QByteArray note(protocol::MaxLinkNoteSize, 'n');
        QCOMPARE(errorOf(newcomer.ask(op::LinkPut, slot(u'2', 1, note + 'n'))), u"too_large"_s);
        QCOMPARE(errorOf(newcomer.ask(op::LinkPut, slot(u'2', 6, note))), u"malformed"_s);
        newcomer.require(op::LinkPut, slot(u'2', 1, note));
        newcomer.require(op::LinkPut, slot(u'2', 1, note));
        QCOMPARE(errorOf(newcomer.ask(op::LinkPut, slot(u'2', 1, "another"))), u"invite_used"_s);

        m_office.server.kill();
        QVERIFY(m_office.server.start());
        RawClient primary = m_office.loggedIn(ben);
        RawClient other = m_office.loggedIn(m_office.member(u"cy"_s));
        QCOMPARE(errorOf(other.ask(op::LinkOpen, slot(u'2'))), u"invite_used"_s);
        QCOMPARE(errorOf(other.ask(op::LinkClose, slot(u'2'))), u"link_unknown"_s);
        primary.require(op::LinkOpen, slot(u'2'));
        QCOMPARE(protocol::fromBase64(primary.require(op::LinkGet, slot(u'2')).value("note"_L1)), note);

        primary.require(op::LinkOpen, slot(u'3'));
        QCOMPARE(errorOf(primary.ask(op::LinkGet, slot(u'2'))), u"link_unknown"_s);
        primary.require(op::LinkClose, slot(u'3'));
        QCOMPARE(errorOf(primary.ask(op::LinkPut, slot(u'3', 1, "late"))), u"link_unknown"_s);
    }

    void aRestoreNeedsTheIdentityKeyAndAFreshChallenge() {
        const Person dee = m_office.member(u"dee"_s);
        RawClient client = m_office.greeted();
        const QJsonObject proof = dee.restoreRequest(m_server.authority, challenge(client));
        QCOMPARE(protocol::fromBase64(client.require(op::Restore, proof).value("device_list"_L1)),
                 dee.list.encoded);
        QCOMPARE(errorOf(client.ask(op::Restore, proof)), u"bad_signature"_s);
        challenge(client);
        QCOMPARE(errorOf(client.ask(op::Restore, proof)), u"bad_signature"_s);
        QCOMPARE(errorOf(client.ask(op::Restore, dee.restoreRequest(m_server.authority, {}))),
                 u"bad_signature"_s);
        QCOMPARE(errorOf(client.ask(op::Restore, dee.restoreRequest({}, challenge(client)))),
                 u"bad_signature"_s);

        const auto errorFor = [&](const Person& person) {
            return errorOf(
                client.ask(op::Restore, person.restoreRequest(m_server.authority, challenge(client))));
        };
        QCOMPARE(errorFor(newPerson(u"nobody"_s)), u"unknown_user"_s);
        m_office.loggedIn(dee).require(op::LinkOpen, slot(u'4'));
        QCOMPARE(m_office.server.admin({u"remove"_s, u"dee"_s}).exitCode, 0);
        QCOMPARE(errorFor(dee), u"removed"_s);
        QCOMPARE(errorOf(client.ask(op::LinkGet, slot(u'4'))), u"link_unknown"_s);
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::LinkingTest)
#include "linking_test.moc"
