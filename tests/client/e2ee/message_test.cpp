#include "client/e2ee/message.h"
#include "client/e2ee/safety_number.h"
#include "common/protocol/limits.h"

#include <QJsonDocument>
#include <QRegularExpression>
#include <QTest>

using namespace sotto;
using namespace sotto::e2ee;

class MessageTest : public QObject {
    Q_OBJECT

    static MessageBody afterTheWire(const MessageBody& body) {
        return Message::fromJson(Message{{}, 1, {}, body}.toJson())->body;
    }

private Q_SLOTS:
    void isTheDocumentedJson() {
        const Message message{*MessageId::from("0123456789abcdef"), 7, WallTime(1234), TextBody{u"hi"_s}};
        QCOMPARE(
            QJsonDocument::fromJson(message.toJson()),
            QJsonDocument::fromJson(R"({"id": "30313233343536373839616263646566", "lamport": 7, "time": 1234,
                                             "type": "text", "body": {"text": "hi"}})"));
    }

    void everyCharacterArrivesExactly() {
        for (char32_t first = 0; first < 0x20000; first += 0x1000) {
            QString text = u"\ufeff"_s;
            for (char32_t code = first; code < first + 0x1000; ++code) {
                if (!QChar::isSurrogate(code))
                    text += QString::fromUtf16(QChar::fromUcs4(code).begin(), QChar::fromUcs4(code).size());
            }
            QCOMPARE(std::get<TextBody>(afterTheWire(TextBody{text})).text, text);
        }
    }

    void theLongestTextFitsAnEnvelopeAndALongerIsNotRead() {
        const QString longest(protocol::MaxTextSize, QChar(1));
        QVERIFY((Message{{}, 1, {}, TextBody{longest}}.toJson().size() < protocol::MaxEnvelopeSize - 8192));
        QVERIFY(std::holds_alternative<TextBody>(afterTheWire(TextBody{longest})));
        QVERIFY(std::holds_alternative<UnknownBody>(afterTheWire(TextBody{longest + u'x'})));
    }

    void unknownTypesAndFieldsAreKeptApartFromGarbage() {
        const QByteArray head = R"({"id": "30313233343536373839616263646566", "lamport": 3, "later": [1], )";
        const auto poll = Message::fromJson(head + R"("type": "poll", "body": {}})");
        QVERIFY(std::holds_alternative<UnknownBody>(poll->body));
        QCOMPARE(poll->lamport, 3);
        QVERIFY(std::get<ReplyBody>(
                    Message::fromJson(head + R"("type": "reply", "body": {"accepted": true, "x": 1}})")->body)
                    .accepted);
        QVERIFY(!Message::fromJson(head));
        QVERIFY(!Message::fromJson(R"({"type": "text"})"));
    }

    void numbersAndNamesReadAsTheProtocolSays() {
        const auto lamportOf = [](const QByteArray& fields) {
            const auto message =
                Message::fromJson(R"({"id": "30313233343536373839616263646566", )" + fields + '}');
            return message ? message->lamport : -1;
        };
        QCOMPARE(lamportOf(R"("lamport": 7.0)"), 7);
        QCOMPARE(lamportOf(R"("lamport": 1, "lamport": 2)"), 2);
        QCOMPARE(lamportOf(R"("l\u0061mport": 3)"), 3);
        for (const char* unfit :
             {"7.5", "-7", "9007199254740993", "18446744073709551615", "1e30", "\"7\"", "null"})
            QCOMPARE(lamportOf(R"("lamport": )"_ba + unfit), 0);
        QCOMPARE(lamportOf("\"later\": \"\xff\""), -1);
        QCOMPARE(lamportOf("\"later\": " + QByteArray(100'000, '[') + QByteArray(100'000, ']')), -1);
        QVERIFY(!Message::fromJson({}));
        QVERIFY(!MessageId::fromHex(u"-0313233343536373839616263646566"_s));
        QVERIFY(!MessageId::fromHex(u"3g313233343536373839616263646566"_s));
    }

    void aSafetyNumberDependsOnBothAccountsAndNotOnTheirOrder() {
        const auto crypto = *crypto::Provider::create();
        const auto account = [&] { return crypto.randomId<protocol::AccountId>(); };
        const auto ana = account();
        const auto ben = account();
        const QString number = safetyNumber(crypto, ana, ben);
        QVERIFY(QRegularExpression(uR"(^(\d{5} ){11}\d{5}$)"_s).match(number).hasMatch());
        QCOMPARE(safetyNumber(crypto, ben, ana), number);
        QVERIFY(safetyNumber(crypto, ana, account()) != number);
        QVERIFY(safetyNumber(crypto, account(), ben) != number);
    }
};

QTEST_APPLESS_MAIN(MessageTest)
#include "message_test.moc"
