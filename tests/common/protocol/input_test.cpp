#include "common/protocol/frame.h"
#include "common/protocol/invite_link.h"
#include "common/protocol/relay.h"
#include "common/protocol/user_name.h"

#include <QTest>

using namespace sotto;
using namespace sotto::protocol;

/// What people type and paste, and what a socket delivers.
class InputTest : public QObject {
    Q_OBJECT

    static InviteLink invite(const QString& host = u"chat.example.org"_s) {
        InviteLink link{{host, 4711}, {}, {}};
        link.authority.bytes.fill(0xfb);
        link.token.bytes.fill(0x42);
        return link;
    }

private Q_SLOTS:
    void pastedInvite_data() {
        QTest::addColumn<QString>("pasted");
        const QString link = invite().toString();
        QTest::newRow("clean") << link;
        QTest::newRow("spaces around") << u"  \t%1 \r\n"_s.arg(link);
        QTest::newRow("angle brackets") << u"<%1>"_s.arg(link);
        QTest::newRow("wrapped") << QString(link).insert(72, "\r\n  "_L1).insert(4, u'\n');
        QTest::newRow("quoted mail") << u"> %1"_s.arg(QString(link).insert(60, "\n> "_L1));
        QTest::newRow("invisible marks") << QString(link).insert(50, u"\u200b\u00a0\u00ad\u200e"_s);
        QTest::newRow("in a sentence") << u"Join us: “%1”. See you"_s.arg(link);
        QTest::newRow("words after") << link + " thanks"_L1;
        QTest::newRow("capitalised by a phone") << QString(link).replace(0, 1, u'S');
    }

    void pastedInvite() {
        QFETCH(const QString, pasted);
        const auto link = InviteLink::parse(pasted);
        QVERIFY(link);
        QCOMPARE(*link, invite());
    }

    void inviteWithAnIpv6Host() {
        QCOMPARE(*InviteLink::parse(invite(u"::1"_s).toString()), invite(u"::1"_s));
    }

    void everyCutOffInviteSaysSo() {
        const QString link = invite().toString();
        for (qsizetype length = 8; length < link.size(); ++length)
            QVERIFY2(InviteLink::parse(link.left(length)).is(ErrorCode::LinkCutOff),
                     qPrintable(link.left(length)));
    }

    void otherBadInvites() {
        QString mistyped = invite().toString();
        mistyped[mistyped.size() - 20] = u'x';
        QVERIFY(InviteLink::parse(mistyped).is(ErrorCode::LinkDamaged));
        QVERIFY(InviteLink::parse(u"https://example.org/"_s).is(ErrorCode::NotALink));
        QVERIFY(InviteLink::parse(invite().toString().replace(":4711"_L1, ":99999"_L1))
                    .is(ErrorCode::BadAddress));
    }

    void addresses() {
        QCOMPARE(ServerAddress::parse(u" Chat.Example.org "_s)->toString(), u"chat.example.org:7468"_s);
        QCOMPARE(ServerAddress::parse(u"bücher.example"_s)->host, u"xn--bcher-kva.example"_s);
        QCOMPARE(ServerAddress::parse(u"[::1]:80"_s)->toString(), u"[::1]:80"_s);
        for (const QString& bad : {u""_s, u":80"_s, u"a:0"_s, u"a:b"_s, u"u@a:80"_s, u"a b"_s, u"a/b"_s,
                                   u"“chat.example.org”"_s, u"«a.org»"_s, u"news–desk.org"_s, u"a.org…"_s})
            QVERIFY2(ServerAddress::parse(bad).is(ErrorCode::BadAddress), qPrintable(bad));
    }

    void names() {
        QCOMPARE(*normalizeUserName(u" Dana.K_9-x "_s), u"dana.k_9-x"_s);
        QVERIFY(!isUserName(u"Dana"_s));
        QVERIFY(isUserName(QString(32, u'a')));
        QVERIFY(normalizeUserName(QString(33, u'a')).is(ErrorCode::NameTooLong));
        QVERIFY(normalizeUserName(u" "_s).is(ErrorCode::NameEmpty));
        for (const QString& intruder : {u"\u0430"_s, u"\u200b"_s, u"\u212a"_s, u" "_s, u"😀"_s}) {
            const auto refused = normalizeUserName(u"d%1na"_s.arg(intruder));
            QVERIFY(refused.is(ErrorCode::NameCharacter));
            QCOMPARE(refused.error().detail, intruder);
        }
    }

    void aFrameWaitsForAllItsBytes() {
        const QByteArray frame = encodeFrame(FrameType::Event, "body");
        for (qsizetype size = 0; size < frame.size(); ++size)
            QVERIFY(!peekFrame(ByteView(frame).first(size), 5)->has_value());
        const QByteArray two = frame + frame;
        QCOMPARE((*peekFrame(two, 5))->body.toByteArray(), "body"_ba);
    }

    void aFrameLengthIsRefusedAtTheHeader() {
        QVERIFY(peekFrame(Writer().u32(6).take(), 5).is(ErrorCode::TooLarge));
        QVERIFY(peekFrame(Writer().u32(0).take(), 5).is(ErrorCode::Malformed));
    }

    void relayFramesRefuseAPartialRecord() {
        const QByteArray ack = AckFrame{{1, 2}}.encode().sliced(FrameHeaderSize);
        QCOMPARE(AckFrame::parse(ack)->handles.back(), 2U);
        QVERIFY(!AckFrame::parse(ack.chopped(1)));
        const QByteArray stored =
            StoredFrame{{}, {{{}, SendStatus::MailboxFull}}}.encode().sliced(FrameHeaderSize);
        QCOMPARE(StoredFrame::parse(stored)->answers.front().status, SendStatus::MailboxFull);
        QVERIFY(!StoredFrame::parse(stored.chopped(1)));
    }
};

QTEST_APPLESS_MAIN(InputTest)
#include "input_test.moc"
